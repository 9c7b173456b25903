"""Measure what a review gains, and what an update costs, on MASSIVE's English training set ported to French.

order:  MASSIVE's human French stands in for a reviewer (see reviewer/main.go), who makes the same kinds of decision
        in Calque's order and in random ones. Each result trains a parser, which is scored on people's own French.
update: the time of a first port, and of the next after some examples change. Both start with no translation cached.
"""

import argparse
import json
import os
import shutil
import statistics
from pathlib import Path

import common
import peers

PARTS = ["order", "update"]


def copy_port(output: Path, name: str) -> Path:
    """Return a copy of a port, with its record and no decisions."""
    copy = output.with_name(f"{name}.jsonl")
    Path(f"{copy}.decisions").unlink(missing_ok=True)
    for ending in ("", ".record"):
        shutil.copyfile(f"{output}{ending}", f"{copy}{ending}")
    return copy


def tagger_scores(train: Path, test: Path) -> common.Scores:
    model = train.with_suffix(".model")
    common.calque("train", train, "--lang", "fr", "-o", model)
    scores: common.Scores = json.loads(common.calque("eval", model, test, "--json").stdout)
    return scores


def order(options: argparse.Namespace, data: Path, source: Path, flags: tuple[str, ...]) -> None:
    output, reviewer = source.with_name("ported.jsonl"), source.with_name("reviewer")
    common.calque("port", source, "-o", output, *flags)
    common.run(["go", "build", "-C", common.ROOT, "-o", reviewer, "./bench/reviewer"])
    arms = {"no review": output}
    for seed in range(options.seeds + 1):
        name = f"random order {seed}" if seed else "Calque's order"
        common.note(f"reviewing in {name}")
        arms[name] = copy_port(output, f"reviewed{seed}")
        common.run([reviewer, source, arms[name], data / "fr.train.jsonl.gz", options.decisions, seed])
    test = data / f"fr.{options.split}.jsonl.gz"
    if options.judge:
        scores = common.judge(options.shared, [(arm, test) for arm in arms.values()])
    else:
        scores = [tagger_scores(arm, test) for arm in arms.values()]
    gains = [score["f1"] - scores[0]["f1"] for score in scores]
    table: list[list[common.Cell]] = [
        [name, score["f1"], gain] for name, score, gain in zip(arms, scores, gains, strict=True)
    ]
    table.append(["mean of the random orders", None, statistics.mean(gains[2:])])
    common.print_table([f"{options.decisions} decisions", "slot F1", "gain"], table)


def update(options: argparse.Namespace, source: Path, flags: tuple[str, ...]) -> None:
    rows = common.read_rows(source)
    changing, output = common.write_rows(source.with_name("changing.jsonl"), rows), source.with_name("updated.jsonl")
    first = common.calque("port", changing, "-o", output, "--fresh", *flags).usage
    before = common.read_lines(output)
    changed = common.evenly_spaced(rows, options.changes)
    for row in changed:
        row["text"] += " if you can"
    common.write_rows(changing, rows)
    cache = common.work_folder("calque-cache", "translations")
    hidden = cache.rename(cache.with_name(f"translations.{os.getpid()}"))
    try:
        second = common.calque("port", changing, "-o", output, *flags).usage
    finally:
        shutil.rmtree(cache, ignore_errors=True)
        hidden.rename(cache)
    check = common.calque("port", changing, "-o", output, "--check", *flags).usage

    def others(lines: list[str]) -> list[str]:
        return [line for line in lines if not any(f'"source":"{row["id"]}"' in line for row in changed)]

    old, new = others(before), others(common.read_lines(output))
    disturbed = sum(a != b for a, b in zip(old, new, strict=False)) + abs(len(old) - len(new))
    common.print_table(
        ["run", *common.USAGE_HEADER, "% of the first's wall time", "other lines changed"],
        [
            [f"first port of {len(rows)}", *common.usage_cells(first), None, None],
            [f"after {len(changed)} changed", *common.usage_cells(second), 100 * second.wall / first.wall, disturbed],
            ["--check", *common.usage_cells(check), 100 * check.wall / first.wall, None],
        ],
    )


def main() -> None:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--limit", type=int, help="port only this many examples")
    parser.add_argument("--decisions", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=3, help="how many random orders")
    parser.add_argument("--changes", type=int, default=10)
    parser.add_argument("--judge", action="store_true", help="score with tools/judge.py, and not Calque's tagger")
    options = parser.parse_args()
    data = options.shared / "data/nlu/massive"
    folder = common.work_folder("review", peers.folder_name(options.model), str(options.limit or "all"))
    rows = common.evenly_spaced(common.read_lines(data / "en.train.jsonl.gz"), options.limit)
    source, flags = common.write_lines(folder / "source.jsonl", rows), peers.ready_for_calque(options.model, "fr")
    if options.part != "update":
        order(options, data, source, flags)
    if options.part != "order":
        update(options, source, flags)


if __name__ == "__main__":
    main()
