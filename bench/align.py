"""Compare `calque align` with eflomal on the Hansard word alignment task: error, time and memory.

Both learn from the training pairs and the text of the 447 gold pairs. The first 100 gold pairs are the
dev set: Calque was tuned on them, and they choose how eflomal's two directions are combined. Times are
of whole commands, but eflomal's leaves out that combining. eflomal samples at random, so its error
varies from run to run.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import common

DEV_PAIRS = 100

Links = set[tuple[int, int]]


def parse_links(line: str, mark: str = "-") -> Links:
    ends = (link.split(mark) for link in line.split() if mark in link)
    return {(int(source), int(target)) for source, target in ends}


def error_rate(predicted: Sequence[Links], gold: Sequence[str]) -> float:
    """Return Och and Ney's alignment error rate, in percent. A gold line has sure (i-j) and possible (i?j) links."""
    found = total = 0
    for links, line in zip(predicted, gold, strict=True):
        sure = parse_links(line)
        found += len(links & sure) + len(links & (sure | parse_links(line, "?")))
        total += len(links) + len(sure)
    return 100 * (1 - found / total)


def grow_diag_final_and(forward: Links, reverse: Links) -> Links:
    links = sorted(forward & reverse)

    def unlinked_ends(link: tuple[int, int]) -> int:
        return sum(all(kept[side] != link[side] for kept in links) for side in (0, 1))

    for i, j in links:  # the list grows as it is walked
        for link in sorted(forward | reverse):
            if max(abs(link[0] - i), abs(link[1] - j)) == 1 and unlinked_ends(link):
                links.append(link)
    for link in sorted(forward) + sorted(reverse):
        if unlinked_ends(link) == 2:
            links.append(link)
    return set(links)


COMBINATIONS: dict[str, Callable[[Links, Links], Links]] = {
    "intersection": set.intersection,
    "grow-diag-final-and": grow_diag_final_and,
    "forward": lambda forward, _: forward,
    "reverse": lambda _, reverse: reverse,
}


def table_row(name: str, links: Sequence[Links], gold: Sequence[str], usage: common.Usage) -> list[str | float]:
    parts = (slice(DEV_PAIRS), slice(DEV_PAIRS, None), slice(None))
    return [name, *(error_rate(links[part], gold[part]) for part in parts), usage.wall, usage.cpu, round(usage.peak_mb)]


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--pairs", type=int, help="use only this many training pairs")
    parser.add_argument(
        "--prefix",
        type=int,
        nargs="*",
        default=[4],
        help="eflomal's stem lengths to run; 0 is whole words (default: 4)",
    )
    options = parser.parse_args()

    data, work = options.shared / "data" / "align", common.work_folder("align")
    gold_rows = [line.rsplit("\t", 1) for line in common.read_lines(data / "hansard.en-fr.gold.tsv.gz")]
    gold = [links for _, links in gold_rows]
    lines = [pair for pair, _ in gold_rows] + common.read_lines(data / "hansard.en-fr.train.tsv.gz")[: options.pairs]
    bitext = common.write_lines(work / "hansard.txt", (line.replace("\t", " ||| ") for line in lines))
    forward, reverse, ours = work / "forward", work / "reverse", work / "calque"

    def gold_pairs_links(path: Path) -> list[Links]:
        return [parse_links(line) for line in common.read_lines(path)[: len(gold)]]

    usage = common.calque("align", bitext, "--tokenized", "-o", ours).usage
    rows = [table_row("calque", gold_pairs_links(ours), gold, usage)]
    for prefix in options.prefix:
        common.note(f"running eflomal with prefix {prefix}")
        command: list[str | int | Path] = [Path(sys.executable).with_name("eflomal-align"), "--overwrite"]
        command += ["-i", bitext, "-f", forward, "-r", reverse, "--source-prefix", prefix, "--target-prefix", prefix]
        usage = common.run(command).usage
        directions = gold_pairs_links(forward), gold_pairs_links(reverse)
        combined = {name: list(map(combine, *directions)) for name, combine in COMBINATIONS.items()}
        _, best = min((error_rate(links[:DEV_PAIRS], gold[:DEV_PAIRS]), name) for name, links in combined.items())
        rows.append(table_row(f"eflomal, prefix {prefix}, {best}", combined[best], gold, usage))
    header = ["aligner", "error, dev", "error, test", "error, all", "wall s", "CPU s", "peak MB"]
    common.print_table(header, rows)


if __name__ == "__main__":
    main()
