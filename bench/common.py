"""What every benchmark needs: its folders, the binary, a measured run, the scorers and a table.

A benchmark starts from `argument_parser`, takes its timed runs one at a time with `run`, and only then
calls `judge`, so that no scorer competes with a timed process. Only the standard library is
imported: Linux counts a parent's memory in the peak of a child, so the parent must stay small.
"""

import argparse
import functools
import gzip
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ.get("CALQUE_BENCH_WORK") or ROOT / "bench" / ".work").resolve()
JUDGES_AT_ONCE = 2

Row = dict[str, Any]
Scores = dict[str, float]
Command = Sequence[str | int | Path]
Cell = str | float | None
Item = TypeVar("Item")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser that already takes --shared."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--shared",
        type=_shared_folder,
        default=os.environ.get("CALQUE_SHARED") or str(ROOT.parent / "shared"),
        help="the folder that holds data/ and tools/ (default: $CALQUE_SHARED, else ../shared)",
    )
    return parser


def _shared_folder(name: str) -> Path:
    folder = Path(name).resolve()
    if not (folder / "data").is_dir():
        raise argparse.ArgumentTypeError(f"{folder} has no data/; name the right folder here or in CALQUE_SHARED")
    return folder


def work_folder(*parts: str) -> Path:
    """Return a folder under the work folder, created if need be."""
    folder = WORK.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def read_lines(path: Path) -> list[str]:
    """Return the lines of a plain or gzipped file, without their ends."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n") for line in lines]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    """Write the file whole or not at all, so that an interrupted run leaves nothing to be reused."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return partial.replace(path)


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in read_lines(path) if line]


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    return write_lines(path, (json.dumps(row, ensure_ascii=False) for row in rows))


def evenly_spaced(items: list[Item], count: int | None) -> list[Item]:
    """Return `count` items, or all of them. The data sets are ordered by topic, so their heads are not samples."""
    if not count or count >= len(items):
        return items
    return [items[index * len(items) // count] for index in range(count)]


def content_hash(*paths: Path) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(path.read_bytes()).digest() for path in paths)).hexdigest()[:20]


@dataclass(frozen=True)
class Usage:
    """What a process and its children cost."""

    wall: float  # seconds
    cpu: float  # seconds, user and system
    peak_mb: float  # resident memory of the largest process

    def then(self, later: "Usage") -> "Usage":
        """Return the cost of running `later` after this one."""
        return Usage(self.wall + later.wall, self.cpu + later.cpu, max(self.peak_mb, later.peak_mb))


USAGE_HEADER = ["wall s", "CPU s", "peak MB"]


def usage_cells(usage: Usage | None) -> list[Cell]:
    return [usage.wall, usage.cpu, round(usage.peak_mb)] if usage else [None] * len(USAGE_HEADER)


@dataclass(frozen=True)
class Run:
    stdout: str
    usage: Usage


def run(command: Command, *, stdin: Path | None = None, env: Mapping[str, str] | None = None) -> Run:
    """Run and measure a command, with `env` added to ours. A failure ends the benchmark with its message."""
    words = [str(word) for word in command]
    with (
        open(stdin or os.devnull, "rb") as source,
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdout,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stderr,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=source, stdout=stdout, stderr=stderr, env={**os.environ, **(env or {})})
        _, status, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode:
            sys.exit(f"{shlex.join(words)}\nfailed with status {process.returncode}:\n{stderr.read()[-4000:]}")
        peak_bytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(stdout.read(), Usage(wall, used.ru_utime + used.ru_stime, peak_bytes / 1e6))


@functools.cache
def build_calque() -> Path:
    """Build this checkout's ./cmd/calque, once a process, and return the binary."""
    checkout = hashlib.sha256(bytes(ROOT)).hexdigest()[:8]  # several checkouts may share a work folder
    binary = work_folder("bin", checkout) / "calque"
    run(["go", "build", "-C", ROOT, "-o", binary, "./cmd/calque"])
    return binary


def calque(*arguments: str | int | Path, stdin: Path | None = None, env: Mapping[str, str] | None = None) -> Run:
    """Run and measure Calque, with its cache in the work folder rather than the user's."""
    cache = {"CALQUE_CACHE": str(work_folder("calque-cache"))}
    return run([build_calque(), *arguments], stdin=stdin, env={**cache, **(env or {})})


def first_rows(source: Path, *flags: str | Path) -> dict[str, Row]:
    """Port to standard output, where no earlier port pins a row, and return each example's first row under its ID."""
    rows = [json.loads(line) for line in calque("port", source, *flags).stdout.split("\n") if line]
    return {row["source"]: {**row, "id": row["source"]} for row in reversed(rows)}


def score(shared: Path, gold: Path, predicted: Path) -> Scores:
    """Compare predicted annotations with gold ones by tools/score.py."""
    scores: Scores = json.loads(run([sys.executable, shared / "tools" / "score.py", gold, predicted]).stdout)
    return scores


def judge(shared: Path, pairs: Sequence[tuple[Path, Path]]) -> list[Scores]:
    """Score each (training set, test set) by tools/judge.py. Results are cached by content."""
    script = shared / "tools" / "judge.py"

    def judge_one(pair: tuple[Path, Path]) -> Scores:
        cached = work_folder("judge") / f"{content_hash(script, script.with_name('score.py'), *pair)}.json"
        if not cached.exists():
            note(f"judging {pair[0]} on {pair[1].name}")
            one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            write_lines(cached, run([sys.executable, script, *pair], env=one_thread).stdout.splitlines())
        return read_rows(cached)[0]

    with ThreadPoolExecutor(JUDGES_AT_ONCE) as pool:
        return list(pool.map(judge_one, pairs))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Print a Markdown table. A float gets one decimal, and None, a figure not measured, a dash."""

    def cell(value: Cell) -> str:
        if value is None:
            return "–"
        return f"{value:.1f}" if isinstance(value, float) else str(value)

    lines = [list(header), *([cell(value) for value in row] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(text.ljust(width) for text, width in zip(line, widths, strict=True)) + " |")
    print(flush=True)
