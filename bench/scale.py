"""Time each command on an input and on a tenth of it, to show how time and memory grow.

The inputs are real, and are not those that the command was tuned on: the airline assistant, German
Tatoeba, Spanish MASSIVE, novels and tldr pages. The translator is the phrase-based one that the run trains.
"""

import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import common

Step = tuple[str, int, common.Command, Path | None]


def steps(data: Path, folder: Path, divisor: int, translator: Path) -> Iterator[Step]:
    """Yield each command's name, its number of items, its arguments and its standard input."""

    def share(name: str, most: int | None = None) -> tuple[Path, int]:
        lines = common.evenly_spaced(common.read_lines(data / name), most)[::divisor]
        return common.write_lines(folder / name.replace("/", "-").removesuffix(".gz"), lines), len(lines)

    bitext, pairs = share("bitext/tatoeba.en-de.train.tsv.gz")
    sides = list(zip(*(line.split("\t") for line in common.read_lines(bitext)), strict=True))
    airline, examples = share("nlu/airline/en.train.jsonl.gz", 5_000)
    yield "align", pairs, ["align", bitext], None
    german = common.write_lines(folder / "de.txt", sides[1])
    yield "smt lm", pairs, ["smt", "lm", german, "-o", folder / "de.ngram"], None
    yield "smt select", pairs, ["smt", "select", bitext, "--domain", airline, "-o", folder / "near.tsv"], None
    yield "smt train --no-tune", pairs, ["smt", "train", bitext, "--to", "de", "--no-tune", "-o", folder / "smt"], None

    using: common.Command = ["--to", "de", "--translator", translator]
    english = common.write_lines(folder / "en.txt", sides[0][::20])
    yield "translate", len(sides[0][::20]), ["translate", *using], english
    ported = folder / "airline.de.jsonl"
    yield "port", examples, ["port", airline, *using, "-o", ported], None
    yield "port --check", examples, ["port", airline, *using, "-o", ported, "--check"], None
    yield "review --export", examples, ["review", ported, "--export", folder / "sheet.csv"], None
    yield "review --import", examples, ["review", ported, "--import", folder / "sheet.csv"], None

    (source, _), (spanish, rows) = (share(f"nlu/massive/{lang}.train.jsonl.gz") for lang in ("en", "es"))
    given: common.Command = ["--translations", spanish, "--to", "es", "--translator", "none"]
    yield "project", rows, ["project", source, *given, "-o", folder / "projected.jsonl"], None
    yield "convert", rows, ["convert", spanish, "-o", folder / "nlu.yml"], None
    yield "ontology", rows, ["ontology", spanish, "--lang", "es"], None
    for engine in ("tagger", "grammar"):
        model = folder / f"{engine}.model"
        yield f"train, {engine}", rows, ["train", spanish, "--lang", "es", "--engine", engine, "-o", model], None
        yield f"parse, {engine}", rows, ["parse", model, "--jsonl"], spanish
    yield "eval", rows, ["eval", folder / "tagger.model", spanish], None

    (novels, passages), (romans, _) = (share(f"comparable/eltec.{lang}.jsonl.gz") for lang in ("en", "fr"))
    dictionary = data / "dict" / "wiktionary.en-fr.tsv.gz"
    corpus: common.Command = ["--source", novels, "--target", romans, "--to", "fr", "--dict", dictionary]
    yield "corpus score", passages, ["corpus", "score", *corpus], None
    yield "corpus improve", passages, ["corpus", "improve", *corpus, "-o", folder / "improved"], None
    mined = folder / "mined.tsv"
    yield "lexicon mine", passages, ["lexicon", "mine", *corpus, "-o", mined], None

    pages, count = share("clir/tldr/docs.en.jsonl.gz")
    yield "search index", count, ["search", "index", pages, "-o", folder / "index"], None
    topics, run = data / "clir" / "tldr" / "topics.en.tsv", folder / "run"
    yield (
        "search query, 2,074 topics",
        count,
        ["search", "query", folder / "index", "--topics", topics, "-o", run],
        None,
    )
    yield "search eval", count, ["search", "eval", data / "clir" / "tldr" / "qrels.txt", run], None


def plan(data: Path, divisor: int, translator: Path) -> list[Step]:
    return list(steps(data, common.work_folder("scale", str(divisor)), divisor, translator))


def main() -> None:
    data = common.argument_parser(__doc__).parse_args().shared / "data"
    shutil.rmtree(common.work_folder("scale"))
    # Both sizes translate with the larger model, so it is trained first.
    translator = common.work_folder("scale", "1") / "smt"
    measured: dict[str, list[tuple[int, common.Usage]]] = {}
    for divisor in (1, 10):
        # Another process makes the inputs, or its memory would count as each command's.
        with ProcessPoolExecutor(1) as pool:
            planned = pool.submit(plan, data, divisor, translator).result()
        for name, items, arguments, stdin in planned:
            measured.setdefault(name, []).append((items, common.calque(*arguments, stdin=stdin).usage))
    table: list[list[common.Cell]] = []
    for name, ((items, large), (_, small)) in measured.items():
        times, peaks = [f"{u.wall:.2f}" for u in (small, large)], [round(u.peak_mb) for u in (small, large)]
        table.append([name, f"{items:,}", *times, large.cpu, large.cpu / small.cpu, *peaks])
    common.print_table(
        ["command", "items", "a tenth, s", "all, s", "CPU s", "CPU ratio", "a tenth, MB", "all, MB"], table
    )


if __name__ == "__main__":
    main()
