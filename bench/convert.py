"""Measure `calque convert` on 100,000 examples, to and from every format that it offers.

The examples are MASSIVE's English training set, repeated with a different last word each time so that no
writer can drop them as duplicates. Each format is written from JSON Lines and read back into it.
The benchmark fails if a conversion needs more than 500 MB.
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import common

LIMIT_MB = 500


def repeated(source: Path, count: int, extra: common.Row) -> Iterator[str]:
    lines = common.read_lines(source)
    for number in range(count):
        turn, index = divmod(number, len(lines))
        row = json.loads(lines[index])
        word = "".join(chr(ord("a") + int(digit)) for digit in str(turn))
        yield json.dumps({**row, **extra, "id": str(number), "text": f"{row['text']} {word}"})


def offered_formats() -> list[str]:
    listed = re.search(r"^Formats: (.*)\.$", common.calque("convert", "--help").stdout, re.MULTILINE)
    if not listed:
        sys.exit("calque convert --help no longer lists the formats")
    # A grammar is written by train, not by convert.
    return [name for name in listed[1].split(", ") if not name.startswith("srgs")]


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--examples", type=int, default=100_000)
    parser.add_argument("--metadata", action="store_true", help="give every example metadata of its own")
    parser.add_argument("formats", nargs="*", help="default: all")
    arguments = parser.parse_args()
    shutil.rmtree(common.work_folder("convert"))
    folder = common.work_folder("convert")
    source, back = folder / "source.jsonl", folder / "back.jsonl"
    extra = {"metadata": {"sentiment": "neutral", "checked": True}} if arguments.metadata else {}
    with source.open("w", encoding="utf-8") as rows:
        train = arguments.shared / "data" / "nlu" / "massive" / "en.train.jsonl.gz"
        rows.writelines(line + "\n" for line in repeated(train, arguments.examples, extra))

    table, too_large = [], []
    for name in arguments.formats or offered_formats():
        export = folder / name
        write = common.calque("convert", source, "--format", name, "-o", export).usage
        read = common.calque("convert", export, "--format", "jsonl", "-o", back).usage
        with back.open("rb") as lines:
            table.append((name, sum(1 for _ in lines), write.cpu, write.peak_mb, read.cpu, read.peak_mb))
        if max(write.peak_mb, read.peak_mb) > LIMIT_MB:
            too_large.append(name)
    common.print_table(["format", "examples back", "write CPU s", "write MB", "read CPU s", "read MB"], table)
    if too_large:
        sys.exit(f"over {LIMIT_MB} MB: {', '.join(too_large)}")


if __name__ == "__main__":
    main()
