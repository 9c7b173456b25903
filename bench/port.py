"""Port an English training set with each system, and score what a fixed learner makes of the result.

Each system runs alone, as whole processes, from the source file to the ported one; the judging comes after. The
two aligners share one translation step, whose cost is counted for both.
"""

import argparse
import functools
import json
from dataclasses import dataclass
from pathlib import Path

import common
import peers
from common import Usage

SETS = ["massive-fr", "massive-de", "massive-es", "massive-ja", "mtop-flat-fr"]
CALQUE_FLAGS = {
    "calque": [],
    "calque-single": ["--without", "variants"],
    "calque-fast": ["--fast"],
    "calque-vote": ["--method", "vote"],
    "calque-translate": ["--method", "translate"],
}
SYSTEMS = [*peers.ALIGNERS, "markers", *CALQUE_FLAGS]


@dataclass
class Task:
    """One dataset and target language, with the folder that holds each system's output."""

    name: str
    options: argparse.Namespace

    def __post_init__(self) -> None:
        dataset, self.language = self.name.rsplit("-", 1)
        data: Path = self.options.shared / "data" / "nlu" / dataset
        self.gold = data / f"{self.language}.{self.options.split}.jsonl.gz"
        limit = self.options.limit
        label = f"{self.name}-{limit}" if limit else self.name
        self.folder = common.work_folder("port", peers.folder_name(self.options.model), label)
        rows = common.evenly_spaced(common.read_lines(data / "en.train.jsonl.gz"), limit)
        self.source = common.write_lines(self.folder / "source.jsonl", rows)
        self.size = len(rows)

    def output(self, name: str) -> Path:
        return self.folder / f"{name}.jsonl"

    def reuses(self, name: str) -> bool:
        return name in self.options.reuse and self.output(name).exists()

    def translate(self, module: str, name: str) -> Usage:
        model = peers.converted(self.options.model)
        return peers.peer(module, model, self.language, self.source, self.output(name)).usage

    @functools.cached_property
    def translation_step(self) -> Usage | None:
        return None if self.reuses("translations") else self.translate("translate_rows", "translations")

    def port(self, system: str) -> Usage | None:
        """Write a system's output, and return its cost, unless some of the work was an earlier run's."""
        if self.reuses(system):
            return None
        common.note(f"porting {self.name} with {system}")
        if system == "markers":
            return self.translate("with_markers", system)
        if system in peers.ALIGNERS:
            first = self.translation_step
            files = self.source, self.output("translations"), self.output(system)
            second = peers.align(system, self.options.shared, self.language, *files)
            return first.then(second) if first else None
        translator = peers.ready_for_calque(self.options.model, self.language)
        flags = [*translator, *CALQUE_FLAGS[system], "--fresh"]
        return common.calque("port", self.source, "-o", self.output(system), *flags).usage

    def percent_kept(self, system: str) -> float:
        return 100 * len({row["source"] for row in common.read_rows(self.output(system))}) / self.size

    def grammar_f1(self, system: str) -> float:
        grammar = self.folder / f"{system}.grammar"
        common.calque("train", self.output(system), "--lang", self.language, "--engine", "grammar", "-o", grammar)
        return float(json.loads(common.calque("eval", grammar, self.gold, "--json").stdout)["f1"])


def parse_options() -> argparse.Namespace:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--limit", type=int, metavar="N", help="port only N examples, evenly spaced")
    reusable = [*SYSTEMS, "translations"]
    parser.add_argument(
        "--reuse",
        nargs="*",
        choices=reusable,
        metavar="SYSTEM",
        help="score an earlier run's outputs where they exist: of these systems, or of all if none is named;"
        " 'translations' is the aligners' first step",
    )
    options = parser.parse_args()
    options.reuse = [] if options.reuse is None else options.reuse or reusable
    return options


def main() -> None:
    options = parse_options()
    tasks = [Task(name, options) for name in options.sets]
    impossible = [task for task in tasks if not peers.translates(options.model, task.language)]
    runs = [(task, system, task.port(system)) for task in tasks if task not in impossible for system in options.systems]
    verdicts = common.judge(options.shared, [(task.output(system), task.gold) for task, system, _ in runs])
    common.print_table(
        ["set", "system", f"{options.split} F1", "exact", "kept %", "grammar F1", *common.USAGE_HEADER],
        [
            [
                task.name,
                system,
                scores["f1"],
                scores["exact"],
                task.percent_kept(system),
                task.grammar_f1(system) if system in CALQUE_FLAGS else None,
                *common.usage_cells(usage),
            ]
            for (task, system, usage), scores in zip(runs, verdicts, strict=True)
        ],
    )
    for task in impossible:
        print(f"{task.name}: not measured, as {options.model} does not translate en to {task.language}")


if __name__ == "__main__":
    main()
