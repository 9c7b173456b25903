"""Measure the two parsers: accuracy, calibration and speed against tools/judge.py's learner, and against hassil.

Calque's training time is that of the whole command. Its parsing time is that of `calque parse` on many copies of
the lines, less that of the same command on none, so it includes reading and printing but not loading the model.
The peers are timed inside their process, around the work alone.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path

import common
import peers
from common import Row

ENGINES = ["tagger", "grammar"]
LINES_TIMED = {"tagger": 60_000, "grammar": 6_000, "templates": 100_000}
HASSIL_LINES = 200
CALIBRATION_BINS = 10


def parse_times(model: Path, texts: list[str], least: int) -> tuple[float, float]:
    """Return the wall and CPU microseconds of one line."""
    lines = texts * (1 + least // len(texts))
    full = common.calque("parse", model, stdin=common.write_lines(model.with_name("lines.txt"), lines)).usage
    idle = common.calque("parse", model).usage
    return 1e6 * (full.wall - idle.wall) / len(lines), 1e6 * (full.cpu - idle.cpu) / len(lines)


def calibration_error(outcomes: list[tuple[float, bool]]) -> float:
    """Return the mean gap, in points, between confidence and the share of right answers at that confidence."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, right in outcomes:
        gaps[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - right
    return 100 * sum(map(abs, gaps.values())) / max(len(outcomes), 1)


def calibration(gold: list[Row], predicted: list[Row]) -> list[float]:
    """Return the calibration errors of whole parses and of top-level spans."""

    def key(span: Row) -> tuple[int, int, str]:
        return span["start"], span["end"], span["label"]

    parses, spans = [], []
    for want, got in zip(gold, predicted, strict=True):
        wanted = set(map(key, want["spans"]))
        right = got["intent"] == want["intent"] and set(map(key, got["spans"])) == wanted
        parses.append((got.get("confidence", 0), right))
        spans += [(span["confidence"], key(span) in wanted) for span in got["spans"]]
    return [calibration_error(parses), calibration_error(spans)]


def compare_learners(options: argparse.Namespace) -> None:
    dataset, language = options.set.rsplit("-", 1)
    data = options.shared / "data" / "nlu" / dataset
    train, test = options.train or data / f"{language}.train.jsonl.gz", data / f"{language}.{options.split}.jsonl.gz"
    folder, gold = common.work_folder("parsers"), common.read_rows(test)
    rows, figures = common.write_rows(folder / "gold.jsonl", gold), ["f1", "f1_nested", "intent", "exact"]
    table: list[list[str | float | None]] = []
    for engine in [name for name in ENGINES if name in options.systems]:
        model = folder / f"{engine}.model"
        usage = common.calque("train", train, "--lang", language, "--engine", engine, "-o", model).usage
        answers = common.calque("parse", model, "--jsonl", stdin=rows).stdout.split("\n")[:-1]
        predicted = common.write_lines(folder / f"{engine}.jsonl", answers)
        scores = common.score(options.shared, test, predicted)
        errors = calibration(gold, common.read_rows(predicted)) if engine == "tagger" else [None, None]
        times = parse_times(model, [row["text"] for row in gold], LINES_TIMED[engine])
        table.append([engine, *(scores[name] for name in figures), usage.wall, usage.cpu, *times, *errors])
    if "judge" in options.systems:
        result = json.loads(peers.peer("timed_judge", options.shared / "tools", train, test).stdout)
        training, parsing = result["train"].values(), [1e6 * t / len(gold) for t in result["parse"].values()]
        table.append(["judge", *(result["scores"][name] for name in figures), *training, *parsing, None, None])
    speeds = ["train s", "CPU s", "parse µs", "CPU µs"]
    common.print_table(["system", *figures, *speeds, "calibration error", "of spans"], table)


def templates_of(rows: list[Row]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Return the templates of each intent, as `fly to {city}`, and the values of each slot."""
    templates, values = defaultdict(set), defaultdict(set)
    for row in rows:
        template = row["text"]
        for span in reversed(row["spans"]):
            values[span["label"]].add(template[span["start"] : span["end"]])
            template = f"{template[: span['start']]}{{{span['label']}}}{template[span['end'] :]}"
        templates[row["intent"]].add(template)
    return {k: sorted(v) for k, v in templates.items()}, {k: sorted(v) for k, v in values.items()}


def as_abnf(templates: dict[str, list[str]], values: dict[str, list[str]]) -> list[str]:
    alternatives = [
        re.sub(r"\{(\w+)\}", r"$\1 {out.\1 = meta.\1.text;}", template) + f' {{out.intent = "{intent}";}}'
        for intent, sentences in templates.items()
        for template in sentences
    ]
    rules = [f"${name} = {' | '.join(choices)};" for name, choices in {"main": alternatives, **values}.items()]
    return ["#ABNF 1.0 UTF-8;", "language en;", "tag-format <semantics/1.0>;", "root $main;", *rules]


def compare_with_hassil(shared: Path) -> None:
    """Both sides get the same templates and lists, with no wildcard. Half of the lines are training examples."""
    train, unseen = (
        [row for row in common.read_rows(path) if re.fullmatch("[a-z ]+", row["text"])]
        for path in (shared / "data" / "nlu" / "massive" / f"en.{split}.jsonl.gz" for split in ("train", "dev"))
    )
    folder, table = common.work_folder("parsers"), []
    for size in 100, 1000, len(train):
        rows = common.evenly_spaced(train, size)
        texts = [row["text"] for part in (rows, unseen) for row in common.evenly_spaced(part, HASSIL_LINES // 2)]
        templates, values = templates_of(rows)
        intents = {
            "language": "en",
            "intents": {intent: {"data": [{"sentences": sentences}]} for intent, sentences in templates.items()},
            "lists": {label: {"values": forms} for label, forms in values.items()},
        }
        lines = common.write_lines(folder / "texts.txt", texts)
        peer = json.loads(peers.peer("with_hassil", common.write_rows(folder / "hassil.json", [intents]), lines).stdout)
        grammar = common.write_lines(folder / "templates.gram", as_abnf(templates, values))
        ours = [json.loads(row)["intent"] for row in common.calque("parse", grammar, stdin=lines).stdout.splitlines()]
        agreed = sum(bool(a) == bool(b) for a, b in zip(ours, peer["intents"], strict=True))
        theirs = [1e6 * peer[clock] / len(texts) for clock in ("wall", "cpu")]
        wall, cpu = parse_times(grammar, texts, LINES_TIMED["templates"])
        counts = [sum(map(len, templates.values())), sum(map(bool, ours)), f"{agreed}/{len(texts)}"]
        table.append([*map(str, counts), *theirs, wall, cpu, theirs[1] / cpu])
    speeds = ["hassil µs", "CPU µs", "Calque µs", "CPU µs", "CPU ratio"]
    common.print_table(["templates", "lines matched", "same verdict", *speeds], table)


def main() -> None:
    systems = [*ENGINES, "judge", "hassil"]
    parser = common.argument_parser(__doc__)
    parser.add_argument("--set", default="massive-fr", help="a dataset and language, such as mtop-flat-fr")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--train", type=Path, help="another training set, such as a ported one")
    parser.add_argument("--systems", nargs="+", choices=systems, default=systems)
    options = parser.parse_args()
    if set(options.systems) != {"hassil"}:
        compare_learners(options)
    if "hassil" in options.systems:
        compare_with_hassil(options.shared)


if __name__ == "__main__":
    main()
