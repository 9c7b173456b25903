"""Calque from Python. Each call runs the calque binary, and takes any other flag of its command as a keyword."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from json.encoder import encode_basestring_ascii
from typing import Any, Literal, TypeVar

from ._binary import CalqueError, Path, Paths, Worker, binary, command, run, several
from ._types import Changes, Hit, Pair, Parse, Results, Span, Summary

__all__ = [
    "CalqueError",
    "Changes",
    "Hit",
    "Index",
    "Pair",
    "Parse",
    "Parser",
    "Results",
    "Span",
    "Summary",
    "binary",
    "mine_lexicon",
    "port",
    "train",
]

_Self = TypeVar("_Self", bound="_Running")


def port(
    data: Path,
    *,
    to: str | Sequence[str],
    output: Path,
    from_: str | None = None,
    translator: Paths | None = None,
    glossary: Path | None = None,
    lexicon: Paths | None = None,
    trusted: Path | None = None,
    formality: Literal["formal", "informal"] | None = None,
    verbose: bool = True,
    **flags: Any,
) -> list[Summary]:
    """Ports an assistant's examples, and returns a summary for each language. See `calque port`."""
    flags.update(to=to, output=output, translator=translator, glossary=glossary, lexicon=lexicon, trusted=trusted)
    return run(command("port", [data], {**flags, "from": from_, "formality": formality, "json": True}), "", verbose)


def train(
    data: Path,
    *,
    output: Path,
    lang: str | None = None,
    engine: Literal["tagger", "grammar"] | None = None,
    **flags: Any,
) -> Parser:
    """Learns a parser, saves it at output, and returns it. See `calque train`."""
    run(command("train", [data], {**flags, "output": output, "lang": lang, "engine": engine}))
    return Parser(output)


def mine_lexicon(
    source: Paths,
    target: Paths,
    *,
    to: str,
    dictionary: Paths,
    from_: str | None = None,
    words: str | Sequence[str] | None = None,
    top: int | None = None,
    verbose: bool = True,
    **flags: Any,
) -> list[Pair]:
    """Finds translations of the words, or else of the documents' own terms. See `calque lexicon mine`."""
    flags.update(source=source, target=target, to=to, dict=dictionary, top=top, words=None if words is None else "-")
    listed = "\n".join(map(_one_line, several(words or [])))
    return run(command("lexicon mine", [], {**flags, "from": from_, "json": True}), listed, verbose)


def _one_line(text: str) -> str:
    return " ".join(text.split())


class _Running:
    """Keeps the binary running between calls, until it is closed or dropped. Threads may share it."""

    def __init__(self, call: list[str], first_line: str) -> None:
        self._worker = Worker(call)
        # A missing or damaged file fails here, and not at the first use. The line needs three bytes,
        # which the binary waits for to rule out a byte order mark.
        self._worker.ask([first_line])

    def close(self) -> None:
        self._worker.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Parser(_Running):
    """A model that `train` saved, or an SRGS grammar. See `calque parse`."""

    def __init__(self, model: Path, **flags: Any) -> None:
        super().__init__(command("parse", [model], {**flags, "jsonl": True, "nbest": 1}), '{"text": ""}')

    def parse(self, text: str) -> Parse:
        return self.parse_many([text])[0]

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        """Parses on all cores, and returns the parses in order."""
        return self._worker.ask([f'{{"text":{encode_basestring_ascii(text)}}}' for text in several(texts)])


class Index(_Running):
    """An index, with the means to translate queries. It follows changes to the index. See `calque search query`."""

    def __init__(
        self,
        path: Path,
        *,
        from_: str | None = None,
        dictionary: Paths | None = None,
        lexicon: Paths | None = None,
        translator: Paths | None = None,
        top: int | None = None,
        explain: bool = False,
        **flags: Any,
    ) -> None:
        flags.update(dict=dictionary, lexicon=lexicon, translator=translator, top=top, explain=explain, json=True)
        super().__init__(command("search query", [path], {**flags, "from": from_}), "   ")

    @staticmethod
    def build(
        documents: Paths = (), *, output: Path, lang: str | None = None, delete: Sequence[str] = (), **flags: Any
    ) -> Changes:
        """Makes an index, or brings one up to date. See `calque search index`."""
        flags.update(output=output, lang=lang, delete=delete, json=True)
        changes: Changes = run(command("search index", several(documents), flags))[0]
        return changes

    def search(self, query: str) -> Results:
        return self.search_many([query])[0]

    def search_many(self, queries: Iterable[str]) -> list[Results]:
        return self._worker.ask([_one_line(query) for query in several(queries)])
