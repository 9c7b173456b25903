"""Measure what a mined lexicon brings to a port with the phrase-based translator, trained on Tatoeba.

Each example's first row is compared with its human translation, by span F1 (tools/score.py) and by chrF: on all
examples, and on those with a domain word, which is one that the English side of the bitext has fewer than 3 times.

The lexicon is mined for the examples' words, with lexicon/seed as the dictionary, from one of two corpora:
  domain   the English examples, and the bare text of the French training set. That stands for what French users have
           typed or said: it has no labels, and no translation of these examples.
  general  the 13 million words of lexicon.py's large corpus
"""

from collections import Counter
from pathlib import Path

import sacrebleu

import common
from lexicon import CORPORA, WORD

# The parallel set that is ported, and the set whose French training text is of the same domain.
SETS = {"mtop": "mtop-flat", "massive": "massive"}
KNOWN_FROM = 3


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def mine(name: str, sources: list[Path], targets: list[Path], seed: Path, examples: list[common.Row]) -> Path:
    folder = common.work_folder("lexicon_port")
    words = common.write_lines(folder / "words.txt", sorted({w for row in examples for w in words_of(row["text"])}))
    sides = [
        word for flag, paths in (("--source", sources), ("--target", targets)) for p in paths for word in (flag, p)
    ]
    output = folder / f"{name}.tsv"
    common.note(f"mining {output.name}")
    common.calque(
        "lexicon", "mine", *sides, "--to", "fr", "--dict", seed, "--words", words, "--min-score", "0.2", "-o", output
    )
    return output


def bare_text(name: str, rows: list[common.Row]) -> Path:
    path = common.work_folder("lexicon_port") / f"{name}.jsonl"
    return common.write_rows(path, ({"id": row["id"], "text": row["text"]} for row in rows))


def compare(shared: Path, gold: list[common.Row], first: dict[str, common.Row]) -> list[common.Cell]:
    folder = common.work_folder("lexicon_port")
    ported = common.write_rows(folder / "first.jsonl", (first[row["id"]] for row in gold if row["id"] in first))
    f1 = common.score(shared, common.write_rows(folder / "gold.jsonl", gold), ported)["f1"]
    texts = [first[row["id"]]["text"].lower() if row["id"] in first else "" for row in gold]
    return [f1, sacrebleu.corpus_chrf(texts, [[row["text"].lower() for row in gold]]).score]


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--corpora", nargs="+", choices=["domain", "general"], default=["domain", "general"])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    translator = parser.add_mutually_exclusive_group()
    translator.add_argument("--pairs", type=int, help="train, untuned, on this many pairs of the bitext")
    translator.add_argument("--phrase", type=Path, help="a phrase model to use, instead of training one")
    options = parser.parse_args()
    data, folder = options.shared / "data", common.work_folder("lexicon_port")
    bitext, seed = data / "bitext/tatoeba.en-fr.train.tsv.gz", data / "lexicon/seed.en-fr.tsv.gz"
    if options.pairs:
        bitext = common.write_lines(
            folder / "bitext.tsv", common.evenly_spaced(common.read_lines(bitext), options.pairs)
        )
    model = options.phrase or folder / "model"
    if not options.phrase:
        tuning: list[str | Path] = (
            ["--no-tune"] if options.pairs else ["--tune", data / "bitext/tatoeba.en-fr.dev.tsv.gz"]
        )
        common.calque("smt", "train", bitext, "--to", "fr", *tuning, "-o", model)
    known = Counter(word for line in common.read_lines(bitext) for word in words_of(line.split("\t")[0]))
    examples = {name: common.read_rows(data / "nlu" / name / f"en.{options.split}.jsonl.gz") for name in options.sets}

    lexicons: dict[str, list[Path]] = {"none": [], "dictionary": [seed]}
    if "general" in options.corpora:
        english, french, _ = CORPORA["large"]
        sources = [data / "comparable" / f"{name}.en.jsonl.gz" for name in english]
        targets = [data / "comparable" / f"{name}.fr.jsonl.gz" for name in french]
        everything = [row for rows in examples.values() for row in rows]
        lexicons["general"] = [mine("general", sources, targets, seed, everything)]

    table: list[list[common.Cell]] = []
    for name, rows in examples.items():
        if "domain" in options.corpora:
            said = bare_text("fr", common.read_rows(data / "nlu" / SETS[name] / "fr.train.jsonl.gz"))
            mined = mine(name, [bare_text("en", rows)], [said], seed, rows)
            lexicons |= {"domain": [mined], "dictionary, domain": [seed, mined]}
        gold = common.read_rows(data / "nlu" / name / f"fr.{options.split}.jsonl.gz")
        hard_ids = {row["id"] for row in rows if any(known[word] < KNOWN_FROM for word in words_of(row["text"]))}
        hard = [row for row in gold if row["id"] in hard_ids]
        for setting, paths in lexicons.items():
            common.note(f"porting {name} with {setting}")
            output, flags = folder / f"{name}.{setting}.jsonl", [word for path in paths for word in ("--lexicon", path)]
            source = data / "nlu" / name / f"en.{options.split}.jsonl.gz"
            common.calque("port", source, "--to", "fr", "--translator", model, "--fresh", *flags, "-o", output)
            first = {row["source"]: {**row, "id": row["source"]} for row in common.read_rows(output)[::-1]}
            scores = [compare(options.shared, part, first) for part in (gold, hard)]
            table.append([name, setting, len(gold), *scores[0], len(hard), *scores[1]])
    common.print_table(
        ["set", "lexicon", "examples", "span F1", "chrF", "with a domain word", "span F1", "chrF"], table
    )


if __name__ == "__main__":
    main()
