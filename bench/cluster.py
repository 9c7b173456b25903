"""calque-cluster against the local commands: equal outputs, time with one worker, and the bytes that move.

Each job runs at 1x and at 10x. The larger inputs of select, rank and count are ten marked copies of the smaller.
Flags after -- go to calque-cluster, as in: -- --runner flink --endpoint localhost:8099 --environment_type PROCESS
"""

import filecmp
import gzip
import json
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import common
from common import Cell

SHUFFLES = 2  # of each shard's name, which is all that the runner carries


@dataclass(frozen=True)
class Job:
    arguments: list[str | Path]
    inputs: list[Path]  # the large ones
    cluster_flags: tuple[str, ...] = ()


def prepared(name: str, lines: Callable[[], Iterable[str]]) -> Path:
    """Return an input file, written once and line by line, since this process must stay small."""
    path = common.work_folder("cluster", "inputs", *name.split("/")[:-1]) / name.split("/")[-1]
    if not path.exists():
        partial = path.with_name(f".{path.name}")
        with partial.open("w", encoding="utf-8") as out:
            out.writelines(lines())
        partial.replace(path)
    return path


def marked(source: Path, copies: Iterable[int]) -> Iterable[str]:
    """Yield copies of a bitext or of documents, each text with the number of its copy, so that none repeats."""
    for copy in copies:
        with gzip.open(source, "rt", encoding="utf-8") as lines:
            for line in lines:
                if ".jsonl" in source.suffixes:
                    yield json.dumps({"text": f"{copy} {json.loads(line)['text']}"}, ensure_ascii=False) + "\n"
                else:
                    yield f"{copy} {line}"


def wikipedia(data: Path, language: str, scale: int, *, in_one_file: bool) -> Path:
    source = data / "comparable" / f"wikipedia.{language}.jsonl.gz"
    if in_one_file:
        return prepared(f"{language}.{scale}.jsonl", lambda: marked(source, range(scale)))

    def part(copy: int) -> Path:
        return prepared(f"{language}.{scale}/{copy}.jsonl", lambda: marked(source, [copy]))

    return [part(copy) for copy in range(scale)][0].parent


def select(data: Path, scale: int) -> Job:
    pairs = prepared(f"pairs.{scale}.tsv", lambda: marked(data / "align/hansard.en-fr.train.tsv.gz", range(scale)))
    return Job(["smt", "select", pairs, "--domain", data / "nlu/massive/en.train.jsonl.gz", "--keep", "0.25"], [pairs])


def rank(data: Path, scale: int, *, in_one_file: bool = False) -> Job:
    en, fr = (wikipedia(data, language, scale, in_one_file=in_one_file) for language in ("en", "fr"))
    arguments: list[str | Path] = ["corpus", "rank", "--to", "fr", "--dict", data / "lexicon/seed.en-fr.tsv.gz"]
    arguments += ["--source", data / "comparable/ttc-mobile.en.jsonl.gz", "--pool-source", en]
    arguments += ["--target", data / "comparable/ttc-mobile.fr.jsonl.gz", "--pool-target", fr]
    # The driver cuts a file of over 16 shards.
    return Job(arguments, [en, fr], ("--shard-size", "12MB") if in_one_file else ())


def count(data: Path, scale: int) -> Job:
    documents = wikipedia(data, "en", scale, in_one_file=False)
    return Job(["lexicon", "count", documents, "--lang", "en"], [documents])


def port(data: Path, examples: int, translator: str | Path, shard_size: str) -> Job:
    def lines() -> Iterable[str]:
        rows = common.read_lines(data / "nlu/massive/en.train.jsonl.gz")
        return (row + "\n" for row in common.evenly_spaced(rows, examples))

    source = prepared(f"massive.{examples}.jsonl", lines)
    arguments: list[str | Path] = ["port", source, "--to", "fr", "--translator", translator]
    return Job(arguments, [source], ("--shard-size", shard_size))


def port_phrases(data: Path, scale: int) -> Job:
    model = common.work_folder("cluster") / "smt.en-fr"
    if not model.exists():
        common.calque("smt", "train", data / "bitext/tatoeba.en-fr.train.tsv.gz", "--to", "fr", "-o", model)
    return port(data, 1000 * scale, model, "16kB")


def port_t5(data: Path, scale: int) -> Job:
    common.calque("translate", "--to", "fr", "--translator", "google-t5/t5-small")  # downloads and converts it
    return port(data, 100 * scale, "google-t5/t5-small", "2kB")


JOBS: dict[str, Callable[[Path, int], Job]] = {
    "port-phrases": port_phrases,
    "port-t5": port_t5,
    "select": select,
    "rank": rank,
    "rank-one-file": lambda data, scale: rank(data, scale, in_one_file=True),
    "count": count,
}


def megabytes(paths: Iterable[Path]) -> float:
    return sum(file.stat().st_size for path in paths for file in (path.iterdir() if path.is_dir() else [path])) / 1e6


def measure(program: Path, job: Job, flags: list[str]) -> list[Cell]:
    shutil.rmtree(common.work_folder("cluster", "run"))
    folder = common.work_folder("cluster", "run")
    work, cache = folder / "work", common.work_folder("calque-cache")

    def run(output: str, *command: str | Path) -> common.Usage:
        shutil.rmtree(cache / "translations", ignore_errors=True)
        usage = common.run([*command, "-o", folder / output], env={"CALQUE_CACHE": str(cache)}).usage
        if not filecmp.cmp(folder / output, folder / "local.jsonl", shallow=False):
            sys.exit(f"{folder / output} differs from local.jsonl")
        return usage

    local = run("local.jsonl", common.build_calque(), *job.arguments)
    on_cluster: list[str | Path] = [program, *job.arguments, *job.cluster_flags, *flags, "--work", work]
    spread = run("spread.jsonl", *on_cluster)
    # Every shard now has its result, so only the driver has work to do.
    driver = run("again.jsonl", *on_cluster)
    results = list(work.glob("*.result"))
    return [
        megabytes(job.inputs),
        *(local.wall, f"{spread.wall / local.wall:.2f}", local.cpu, f"{spread.cpu / local.cpu:.2f}"),
        driver.cpu,
        f"{local.peak_mb:.0f} / {spread.peak_mb:.0f}",
        len(results),
        SHUFFLES * sum(len(shard.stem) for shard in work.glob("*.shard")),
        f"{megabytes([*work.glob('*.setup'), *work.glob('*.shard')]):.2f}",
        f"{megabytes(results):.2f}",
    ]


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10])
    parser.add_argument("flags", nargs="*", help="for calque-cluster, after --")
    args = parser.parse_args()
    program = common.build_calque().with_name("calque-cluster")
    common.run(["go", "build", "-C", common.ROOT / "cluster", "-o", program, "./cmd/calque-cluster"])
    rows: list[list[Cell]] = []
    for name in args.jobs:
        for scale in args.scales:
            rows.append([name, f"{scale}x", *measure(program, JOBS[name](args.shared / "data", scale), args.flags)])
            common.note(" ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in rows[-1]))
    times = ["local wall s", "ratio", "local CPU s", "ratio", "driver's CPU s", "peak MB, local / cluster"]
    common.print_table(["job", "size", "input MB", *times, "shards", "shuffled bytes", "staged MB", "results MB"], rows)


if __name__ == "__main__":
    main()
