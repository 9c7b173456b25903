"""Place spans on translations with eflomal, trained on the pairs themselves and a slice of a general bitext."""

import tempfile
from pathlib import Path

import eflomal

from common import evenly_spaced, read_lines
from peers.place import WORD, Links, Pair, argument_parser, project

BITEXT_PAIRS = 20_000
STEM_LETTERS = 5


def read_links(path: Path) -> list[Links]:
    return [{(int(i), int(j)) for i, j in (link.split("-") for link in line.split())} for line in read_lines(path)]


def align(pairs: list[Pair], wanted: list[int], bitext: Path | None) -> list[list[Links]]:
    """Return the forward links, which give each target word one source, and then those of either direction."""
    general = (line.split("\t") for line in (evenly_spaced(read_lines(bitext), BITEXT_PAIRS) if bitext else []))
    pairs = pairs + [(WORD.findall(source), WORD.findall(target)) for source, target in general]
    aligner = eflomal.Aligner(source_prefix_len=STEM_LETTERS, target_prefix_len=STEM_LETTERS)
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "forward"), Path(folder, "reverse")
        aligner.align([" ".join(pair[0]) for pair in pairs], [" ".join(pair[1]) for pair in pairs], *map(str, paths))
        forward, reverse = map(read_links, paths)
    return [[forward[index], forward[index] | reverse[index]] for index in wanted]


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--bitext", type=Path, help="source TAB target")
    arguments = parser.parse_args()
    project(arguments, lambda pairs, wanted: align(pairs, wanted, arguments.bitext))
