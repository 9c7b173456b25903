"""Run the thesis's experiments with `calque study`, at the settings of docs/thesis.md.

As in the thesis, the translator is phrase-based. Tables are printed, and saved with their plots under the work folder.
"""

import shutil
from pathlib import Path

import common
import methods

SETS = ["mtop-flat", "massive"]
# BLEU needs the translation of each source example, under its ID.
PARALLEL = ["massive"]
# The plots that docs/thesis.md shows.
PUBLISHED = [("mtop-flat", "curves"), ("massive", "curves")]
# The thesis has about 1,800 source examples and 600 test examples a domain.
SOURCE_SAMPLE, TEST_SAMPLE, TEMPLATES = 3000, 1000, 100


def sample(path: Path, size: int, folder: Path) -> Path:
    return common.write_lines(folder / path.stem, common.evenly_spaced(common.read_lines(path), size))


def studies(data: Path, bitext: Path, phrase: Path, folder: Path) -> dict[str, common.Command]:
    """Return the arguments of each part, after `calque study`."""
    source, real = data / "en.train.jsonl.gz", data / "fr.train.jsonl.gz"
    test: common.Command = ["--to", "fr", "--test", sample(data / "fr.test.jsonl.gz", TEST_SAMPLE, folder)]
    sampled: common.Command = [sample(source, SOURCE_SAMPLE, folder), "--translator", phrase, *test]
    groups: common.Command = [source, "--translator", phrase, "--templates", TEMPLATES]
    sizes: common.Command = ["--real", real, "--sizes", "0,100,500,1500", "--draws", 2]
    parts: dict[str, common.Command] = {
        "data": ["data", source, data / "en.test.jsonl.gz"],
        "curves": ["curves", *sampled, *sizes, "--methods", "baseline,lists,translate,vote,consensus"],
        "methods": ["curves", *sampled, "--methods", "deductive,restrictive,predictive", "--bitext", bitext],
        "scoring": ["scoring", *sampled],
        "overgeneration": ["overgeneration", *groups, *test, "--draws", 2],
        "disparity": ["disparity", *groups, "--to", "fr"],
        "hapax": ["hapax", *groups, *test, "--bitext", bitext, "--draws", 3],
        "correlation": ["correlation", *groups, "--to", "fr", "--bitext", bitext],
        "cardinality": ["cardinality", *groups, *test, "--draws", 3],
    }
    if data.name in PARALLEL:
        selected: common.Command = ["--bitext", bitext, "--real", real]
        parts["adaptation"] = ["adaptation", source, *test, *selected, "--templates", TEMPLATES]
    return parts


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="such as curves or hapax (default: all)")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--phrase", type=Path, help="a phrase model to use, instead of training one")
    parser.add_argument("--publish", action="store_true", help="copy the plots of docs/thesis.md to docs/images")
    options = parser.parse_args()
    phrase = options.phrase or methods.tuned(options.shared)
    for name in options.sets:
        folder = common.work_folder("study", name)
        parts = studies(options.shared / "data/nlu" / name, options.shared / methods.BITEXT, phrase, folder)
        if unknown := set(options.parts) - set(parts):
            parser.error(f"{name} has no part {min(unknown)}; choose from {', '.join(parts)}")
        for part in options.parts or parts:
            done = common.calque("study", *parts[part], "--markdown", "-o", folder / part)
            print(f"## {name}: {part} ({done.usage.cpu:.0f} CPU s)\n\n{done.stdout}", flush=True)
            if options.publish and (name, part) in PUBLISHED:
                images = common.ROOT / "docs/images"
                images.mkdir(exist_ok=True)
                shutil.copy(folder / part / f"{part}.svg", images / f"{part}-{name}.svg")


if __name__ == "__main__":
    main()
