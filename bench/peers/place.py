"""Place spans on a translation, given word links.

A span goes to the run of target words that has the most words linked to it, less those linked only elsewhere;
unlike the range from its first link to its last, that survives a stray link. An aligner gives several sets of
links, surest first, and a span that one set cannot place tries the next. A span stays inside its parent and
clear of its siblings.
"""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from common import Row, read_rows, write_rows

Links = set[tuple[int, int]]  # source word, target word
Pair = tuple[list[str], list[str]]

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"[^\W{_UNSPACED}]+"
_ELISION = r"\b(?:[cdjlmnst]|\w*qu)['’](?=\s?\w)|['’]s\b"
_JOINER = r"['’](?!s\b)|-(?!(?:t|ce|je|tu|il|elle|on|nous|vous|moi|toi|le|la|lui|leur)s?\b)"
# "aujourd'hui" and "après-midi" are one word; "l'heure", "rappelle-moi" and "today's" are two.
WORD = re.compile(rf"{_ELISION}|{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*|\S", re.IGNORECASE)


def best_run(inside: set[int], links: Links, free: set[int]) -> range:
    """Return the best run of free target words for the source words `inside`, empty if none is linked."""
    ours = {j for i, j in links if i in inside} & free
    others = {j for _, j in links} - ours
    runs = [range(first, last + 1) for first in sorted(ours) for last in sorted(ours) if first <= last]
    return max(
        (run for run in runs if free.issuperset(run)),
        key=lambda run: (len(ours.intersection(run)) - len(others.intersection(run)), -len(run)),
        default=range(0),
    )


def place(row: Row, translation: str, link_sets: Sequence[Links]) -> tuple[list[Row], bool]:
    """Return the row's spans on its translation, and whether all of them found a place."""
    source, target = list(WORD.finditer(row["text"])), list(WORD.finditer(translation))
    complete = True

    def place_siblings(spans: list[Row], free: set[int]) -> list[Row]:
        nonlocal complete
        placed = []
        for span in spans:
            inside = {i for i, word in enumerate(source) if word.start() < span["end"] and word.end() > span["start"]}
            run = next(filter(None, (best_run(inside, links, free) for links in link_sets)), None)
            if run is None:
                complete = False
                continue
            free = free.difference(run)
            placed.append({**span, "start": target[run[0]].start(), "end": target[run[-1]].end()})
            if span.get("children"):
                placed[-1]["children"] = place_siblings(span["children"], set(run))
        return sorted(placed, key=lambda span: span["start"])

    return place_siblings(row["spans"], set(range(len(target)))), complete


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("source", type=Path, help="annotated rows")
    parser.add_argument("translations", type=Path, help="rows {id, text}")
    parser.add_argument("output", type=Path)
    parser.add_argument("--keep-partial", action="store_true", help="keep rows that lost a span")
    return parser


def project(arguments: argparse.Namespace, align: Callable[[list[Pair], list[int]], list[list[Links]]]) -> None:
    """Run a pipeline. `align` gets all the pairs, and returns link sets for those whose indices it is given."""
    translations = {row["id"]: row["text"] for row in read_rows(arguments.translations)}
    rows = [row for row in read_rows(arguments.source) if translations.get(row["id"], "").strip()]
    pairs = [(WORD.findall(row["text"]), WORD.findall(translations[row["id"]])) for row in rows]
    with_spans = [index for index, row in enumerate(rows) if row["spans"]]
    link_sets = dict(zip(with_spans, align(pairs, with_spans), strict=True))
    ported = []
    for index, row in enumerate(rows):
        text = translations[row["id"]]
        spans, complete = place(row, text, link_sets.get(index, []))
        if complete or arguments.keep_partial:
            ported.append({**row, "source": row["id"], "text": text, "spans": spans})
    write_rows(arguments.output, ported)
