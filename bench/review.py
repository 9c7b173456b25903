"""Measure what a review gains, and what an update costs, on MASSIVE's English training set ported to French.

order:  MASSIVE's human French stands in for a reviewer (see reviewer/main.go), who makes the same kinds of decision
        in Calque's order and in random ones. Each result trains a parser, which is scored on people's own French.
update: the time of a first port, and of the next after some examples change. Both start with no translation cached.
page:   the time from a key to the screen in Chromium (see reviewpage/), with the port cut or repeated to each size.
"""

import argparse
import json
import os
import shutil
import statistics
import time
import zlib
from pathlib import Path

import common
import peers
import servers

PARTS = ["order", "update", "page"]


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


def build(name: str) -> Path:
    binary = common.build_calque().with_name(name)
    common.run(["go", "build", "-C", common.ROOT, "-o", binary, f"./bench/{name}"])
    return binary


def order(options: argparse.Namespace, data: Path, source: Path, output: Path) -> None:
    reviewer, arms = build("reviewer"), {"no review": output}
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
    f1s = [float(score["f1"]) for score in scores]
    gains = [f1 - f1s[0] for f1 in f1s]
    table: list[list[common.Cell]] = [list(row) for row in zip(arms, f1s, gains, strict=True)]
    table.append(["mean of the random orders", statistics.mean(f1s[2:]), statistics.mean(gains[2:])])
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

    def cells(usage: common.Usage) -> list[common.Cell]:
        return [*common.usage_cells(usage), 100 * usage.wall / first.wall, 100 * usage.cpu / first.cpu]

    common.print_table(
        ["run", *common.USAGE_HEADER, "% of the first's wall", "and CPU", "other lines changed"],
        [
            [f"first port of {len(rows)}", *cells(first), None],
            [f"after {len(changed)} changed", *cells(second), disturbed],
            ["--check", *cells(check), None],
        ],
    )


def resized(output: Path, size: int) -> Path:
    """Return a port of `size` examples that has only a record. Each repeat of an example gets a template of its own."""
    header, *lines = common.read_rows(Path(f"{output}.record"))
    items, written = [line for line in lines if "key" in line], [json.dumps(header)]
    for number in range(size):
        repeat, item = divmod(number, len(items))
        marks = {"key": str(number), "id": str(number), "source": f"{items[item]['source']} {repeat}"}
        written.append(json.dumps({**items[item], **marks}))
    checksum = zlib.crc32("".join(line + "\n" for line in written).encode())
    copy = output.with_name(f"page{size}.jsonl")
    Path(f"{copy}.decisions").unlink(missing_ok=True)
    common.write_lines(Path(f"{copy}.record"), [*written, f'{{"checksum":"{checksum:08x}"}}'])
    return copy


def page(options: argparse.Namespace, output: Path) -> None:
    browser, columns = build("reviewpage"), []
    for size in options.sizes:
        port, listen = resized(output, size), f"127.0.0.1:{servers.PORT}"
        command: common.Command = [common.build_calque(), "review", port, "--listen", listen]
        start = time.perf_counter()
        with servers.start(command, output.with_name("review.log")) as server:
            server.wait_for("/")
            column = {"the server starts": f"{1000 * (time.perf_counter() - start):.0f}"}
            starting = server.cpu_seconds()
            for action, times in json.loads(common.run([browser, server.address]).stdout).items():
                column[action] = f"{statistics.median(times):.0f}" + (f" ({max(times):.0f})" if len(times) > 1 else "")
            column["the server's CPU s: starting, after"] = f"{starting:.1f}, {server.cpu_seconds() - starting:.1f}"
            columns.append({**column, "the server's MB": f"{server.resident_mb():.0f}"})
    common.print_table(
        ["median ms (and the worst)", *(f"{size:,} examples" for size in options.sizes)],
        [[name, *(column[name] for column in columns)] for name in columns[0]],
    )


def main() -> None:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--limit", type=int, help="port only this many examples")
    parser.add_argument("--decisions", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=5, help="how many random orders")
    parser.add_argument("--changes", type=int, default=10)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000], help="of the page's port")
    parser.add_argument("--judge", action="store_true", help="score with tools/judge.py, and not Calque's tagger")
    options = parser.parse_args()
    data = options.shared / "data/nlu/massive"
    folder = common.work_folder("review", peers.folder_name(options.model), str(options.limit or "all"))
    rows = common.evenly_spaced(common.read_lines(data / "en.train.jsonl.gz"), options.limit)
    source, flags = common.write_lines(folder / "source.jsonl", rows), peers.ready_for_calque(options.model, "fr")
    parts, output = [options.part] if options.part else PARTS, folder / "ported.jsonl"
    if parts != ["update"]:
        common.calque("port", source, "-o", output, *flags)
    if "order" in parts:
        order(options, data, source, output)
    if "update" in parts:
        update(options, source, flags)
    if "page" in parts:
        page(options, output)


if __name__ == "__main__":
    main()
