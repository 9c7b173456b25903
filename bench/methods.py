"""Measure what learns from a bitext, English to French, with Tatoeba as the bitext.

select    BLEU on an assistant's examples of untuned phrase models, each trained on one selection
methods   span F1 and chrF of each example's first row against its human translation, for each method
ensemble  the same for a neural and a phrase model, alone, together, and with a dictionary
"""

import random
from pathlib import Path

import sacrebleu

import common

PARTS = ["select", "methods", "ensemble"]
BITEXT = "data/bitext/tatoeba.en-fr.train.tsv.gz"
NEURAL = "google-t5/t5-small"


def train(bitext: Path, name: str, tuning: common.Command = ("--no-tune",)) -> Path:
    folder = common.work_folder("methods") / name
    common.calque("smt", "train", bitext, "--to", "fr", *tuning, "-o", folder)
    return folder


def tuned(shared: Path) -> Path:
    return train(shared / BITEXT, "tuned", ("--tune", shared / BITEXT.replace("train", "dev")))


def select(shared: Path, split: str, share: float) -> None:
    folder, data = common.work_folder("methods"), shared / "data/nlu/massive"
    references = {row["id"]: row["text"] for row in common.read_rows(data / f"fr.{split}.jsonl.gz")}
    rows = common.read_rows(data / f"en.{split}.jsonl.gz")
    source = common.write_lines(folder / "source.txt", (row["text"] for row in rows))
    pairs = common.read_lines(shared / BITEXT)
    drawn = random.Random(0).sample(pairs, round(share * len(pairs)))
    selections = {"everything": shared / BITEXT, "random": common.write_lines(folder / "random.tsv", drawn)}
    for method in ("moore-lewis", "thesis"):
        selections[method] = folder / f"{method}.tsv"
        flags = ["--method", method, "--keep", str(share), "-o", str(selections[method])]
        common.calque("smt", "select", shared / BITEXT, "--domain", data / "en.train.jsonl.gz", *flags)
    table: list[list[common.Cell]] = []
    for name, bitext in selections.items():
        texts = common.calque("translate", source, "--to", "fr", "--translator", train(bitext, name)).stdout
        scored = texts.lower().splitlines(), [[references[row["id"]].lower() for row in rows]]
        lines = common.read_lines(bitext)
        bleu, chrf = sacrebleu.corpus_bleu(*scored).score, sacrebleu.corpus_chrf(*scored).score
        table.append([name, len(lines), len(set(lines)), bleu, chrf])
    common.print_table(["selection", "lines", "distinct", "BLEU", "chrF"], table)


def compare_ports(shared: Path, split: str, limit: int | None, settings: dict[str, list[str | Path]]) -> None:
    folder, data = common.work_folder("methods"), shared / "data/nlu/massive"
    rows = common.evenly_spaced(common.read_rows(data / f"en.{split}.jsonl.gz"), limit)
    human = {row["id"]: row for row in common.read_rows(data / f"fr.{split}.jsonl.gz")}
    source = common.write_rows(folder / "en.jsonl", rows)
    gold = common.write_rows(folder / "gold.jsonl", (human[row["id"]] for row in rows))
    table: list[list[common.Cell]] = []
    for name, flags in settings.items():
        common.note(f"porting with {name}")
        first = common.first_rows(source, "--to", "fr", *flags)
        scores = common.score(shared, gold, common.write_rows(folder / "first.jsonl", first.values()))
        texts = [first.get(row["id"], {"text": ""})["text"].lower() for row in rows]
        chrf = sacrebleu.corpus_chrf(texts, [[human[row["id"]]["text"].lower() for row in rows]]).score
        table.append([name, scores["f1"], chrf, 100 * len(first) / len(rows)])
    common.print_table(["port", "span F1", "chrF", "kept %"], table)


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--keep", type=float, default=0.25, help="the share that a selection keeps")
    parser.add_argument("--limit", type=int, help="port only this many examples")
    parser.add_argument("--phrase", type=Path, help="a phrase model to use, instead of training one")
    options = parser.parse_args()
    shared, split = options.shared, options.split
    if options.part == "select":
        select(shared, split, options.keep)
        return
    phrase: list[str | Path] = ["--translator", options.phrase or tuned(shared)]
    neural: list[str | Path] = ["--translator", NEURAL]
    lexicon: list[str | Path] = ["--lexicon", shared / "data/dict/wiktionary.en-fr.tsv.gz"]
    settings = {"phrase": phrase, "phrase, lexicon": phrase + lexicon, "neural": neural}
    settings |= {"neural, lexicon": neural + lexicon, "both": neural + phrase}
    if options.part == "methods":
        settings = {name: [*phrase, "--method", name] for name in ("consensus", "translate", "vote")}
        for name in ("deductive", "restrictive", "predictive"):
            settings[name] = [*phrase, "--method", name, "--bitext", shared / BITEXT]
    compare_ports(shared, split, options.limit, settings)


if __name__ == "__main__":
    main()
