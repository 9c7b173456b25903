"""Measure the phrase-based translator on Tatoeba.

quality  trains and tunes; BLEU and chrF by sacreBLEU; time and memory beside the stated figures of Moses
lm       whether KenLM, reading our ARPA file, gives our perplexity (pip install kenlm, which compiles it)
scale    the memory of training on ten times the pairs
port     F1 of a fixed learner, trained on MASSIVE as this translator ports it
"""

import argparse
import collections
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import common

# Moses is not run. These were measured on two cores, for English to French, and are in the data's README.
MOSES = {"bleu": 44.9, "chrf": 64.8, "training": 70.0 + 214.0, "speed": 61.0, "memory": 2000.0, "port": 56.9}
WORD = re.compile(r"[^\W\d]+")
SHARED_WORDS = 100
KENLM = """import kenlm, sys
model, lines = kenlm.Model(sys.argv[1]), open(sys.argv[2], "rb").read().splitlines()
print(10 ** (-sum(model.score(line) for line in lines) / sum(len(line.split()) + 1 for line in lines)))"""


def tatoeba(options: argparse.Namespace, split: str) -> Path:
    """Return a split's file, cut to --limit pairs."""
    path: Path = options.shared / "data" / "bitext" / f"tatoeba.en-{options.to}.{split}.tsv.gz"
    if not options.limit:
        return path
    limit = options.limit if split == "train" else options.limit // 20
    return common.write_lines(
        common.work_folder("smt") / path.stem, common.evenly_spaced(common.read_lines(path), limit)
    )


def column(bitext: Path, index: int) -> list[str]:
    return [line.split("\t")[index] for line in common.read_lines(bitext)]


def train(options: argparse.Namespace, bitext: Path, name: str, *flags: str | Path) -> tuple[Path, common.Run]:
    model = common.work_folder("smt") / name
    common.note(f"training {name}")
    tune = tatoeba(options, "dev")
    return model, common.calque(
        "smt", "train", bitext, "--to", options.to, "--tune", tune, "-o", model, "--json", *flags
    )


def quality(options: argparse.Namespace) -> None:
    folder, test = common.work_folder("smt"), tatoeba(options, options.split)
    model, training = train(options, tatoeba(options, "train"), f"en-{options.to}")
    sources = column(test, 0)
    command = "translate", "--to", options.to, "--translator", model
    start = common.calque(*command, stdin=common.write_lines(folder / "one.txt", sources[:1])).usage
    decoding = common.calque(*command, stdin=common.write_lines(folder / "source.txt", sources))
    output = common.write_lines(folder / "output.txt", decoding.stdout.splitlines())
    reference = common.write_lines(folder / "reference.txt", column(test, 1))
    scorer = [
        sys.executable,
        "-m",
        "sacrebleu",
        str(reference),
        "-i",
        str(output),
        "-m",
        "bleu",
        "chrf",
        "-b",
        "-w",
        "2",
    ]
    bleu, chrf = json.loads(common.run([*scorer, "-lc", "--chrf-lowercase"]).stdout)
    cased_bleu, _ = json.loads(common.run(scorer).stdout)
    moses = MOSES if options.to == "fr" and not options.limit else {}
    common.print_table(
        [f"Tatoeba en-{options.to} {options.split}", "Calque", "Moses, as stated"],
        [
            ["BLEU, lower case", bleu, moses.get("bleu")],
            ["chrF, lower case", chrf, moses.get("chrf")],
            ["BLEU, cased", cased_bleu, None],
            ["training and tuning, wall s", training.usage.wall, moses.get("training")],
            ["training and tuning, CPU s", training.usage.cpu, None],
            ["training, peak MB", training.usage.peak_mb, None],
            ["sentences a second, start included", len(sources) / decoding.usage.wall, moses.get("speed")],
            ["sentences a CPU second", len(sources) / decoding.usage.cpu, None],
            ["decoding, peak MB", decoding.usage.peak_mb, moses.get("memory")],
            ["first translation, wall s", f"{start.wall:.2f}", None],
        ],
    )


def lm(options: argparse.Namespace) -> None:
    folder, rows = common.work_folder("smt"), []
    text, test = (
        common.write_lines(
            folder / f"lm.{split}.txt", (" ".join(s.split()) for s in column(tatoeba(options, split), 1))
        )
        for split in ("train", options.split)
    )
    for order in 3, 5:
        arpa = folder / f"{order}.arpa"
        common.calque("smt", "lm", text, "--order", order, "-o", arpa)
        ours = json.loads(common.calque("smt", "perplexity", arpa, test, "--json").stdout)["perplexity"]
        theirs = float(common.run([sys.executable, "-c", KENLM, arpa, test]).stdout)
        rows.append([str(order), f"{ours:.4f}", f"{theirs:.4f}", f"{100 * abs(ours / theirs - 1):.5f}"])
    common.print_table(["order", "our perplexity", "KenLM's", "difference %"], rows)


def grown(bitext: Path, times: int) -> Iterator[str]:
    """Yield copies of a bitext that share only their commonest words, so that vocabulary and phrases
    grow nearly in proportion: faster than in real text."""
    lines = common.read_lines(bitext)
    counts = collections.Counter(word for line in lines for word in WORD.findall(line.lower()))
    shared = {word for word, _ in counts.most_common(2 * SHARED_WORDS)}
    marked = [WORD.sub(lambda word: word[0] + "\0" * (word[0].lower() not in shared), line) for line in lines]
    for copy in range(times):
        ending = "q" + chr(ord("a") + copy) if copy else ""
        yield from (line.replace("\0", ending) for line in marked)


def scale(options: argparse.Namespace) -> None:
    bitext = common.work_folder("smt") / "grown.tsv"
    with bitext.open("w", encoding="utf-8") as file:
        file.writelines(line + "\n" for line in grown(tatoeba(options, "train"), 10))
    model, training = train(options, bitext, "grown")
    report, size = json.loads(training.stdout), sum(path.stat().st_size for path in model.iterdir())
    common.print_table(
        ["pairs", "phrase pairs", "model MB", *common.USAGE_HEADER],
        [[report["pairs"], report["phrase_pairs"], round(size / 1e6), *common.usage_cells(training.usage)]],
    )


def port(options: argparse.Namespace) -> None:
    folder, data = common.work_folder("smt"), options.shared / "data"
    dictionaries = sorted((data / "dict").glob(f"*.en-{options.to}.tsv.gz"), reverse=True)
    flags = [word for path in dictionaries for word in ("--dict", path)]
    model, _ = train(options, tatoeba(options, "train"), f"en-{options.to}-dict", *flags)
    massive, ported = data / "nlu" / "massive", folder / f"massive.{options.to}.jsonl"
    rows = common.evenly_spaced(common.read_lines(massive / "en.train.jsonl.gz"), options.limit // 20)
    source = common.write_lines(folder / "massive.en.jsonl", rows)
    usage = common.calque("port", source, "--to", options.to, "--translator", model, "--fresh", "-o", ported).usage
    [scores] = common.judge(options.shared, [(ported, massive / f"{options.to}.{options.split}.jsonl.gz")])
    stated = MOSES["port"] if (options.to, options.split, options.limit) == ("fr", "test", 0) else None
    common.print_table(
        [f"MASSIVE {options.to} {options.split} F1", "exact", "the thesis over Moses, as stated", *common.USAGE_HEADER],
        [[scores["f1"], scores["exact"], stated, *common.usage_cells(usage)]],
    )


def main() -> None:
    parts = {"quality": quality, "lm": lm, "scale": scale, "port": port}
    parser = common.argument_parser(__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="default: all")
    parser.add_argument("--to", choices=["fr", "de"], default="fr")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--limit", type=int, default=0, metavar="N", help="train on N pairs, and test on N/20")
    options = parser.parse_args()
    for name in [options.part] if options.part else parts:
        parts[name](options)


if __name__ == "__main__":
    main()
