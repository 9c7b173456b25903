"""Run the thesis's experiments with `calque study`, at the settings of docs/thesis.md.

Tables are printed, and saved with their plots under the work folder. Translations are cached there, so only the
first run is long. --limit makes a quick trial on a sample of each file.
"""

import shutil
from pathlib import Path

import common
import peers

SETS = ["mtop-flat", "massive"]
# The plots that docs/thesis.md shows.
PUBLISHED = [("mtop-flat", "curves"), ("massive", "curves"), ("mtop-flat", "cardinality")]


def studies(
    files: dict[str, Path], bitext: Path, translator: tuple[str, ...], small: bool
) -> dict[str, common.Command]:
    """Return the arguments of each part, after `calque study`."""
    source = [files["en.train"], *translator]
    scored = [*source, "--test", files["fr.test"]]
    groups = ["--templates", "5" if small else "100"]
    real = ["--real", files["fr.train"], "--sizes", "0,50" if small else "0,500,2000", "--draws", "1"]
    adapted = [files["en.train"], "--to", "fr", "--test", files["fr.test"], "--real", files["fr.train"]]
    return {
        "data-en": ["data", files["en.train"], files["en.test"]],
        "data-fr": ["data", files["fr.train"], files["fr.test"]],
        "curves": ["curves", *scored, *real, "--methods", "baseline,lists,translate,vote,consensus"],
        "methods": ["curves", *scored, "--methods", "deductive,restrictive,predictive", "--bitext", bitext],
        "scoring": ["scoring", *scored],
        "overgeneration": ["overgeneration", *scored, *groups, "--draws", 1],
        "disparity": ["disparity", *source, *groups],
        "hapax": ["hapax", *scored, *groups, "--bitext", bitext, "--draws", 3],
        "correlation": ["correlation", *source, *groups, "--bitext", bitext],
        "cardinality": ["cardinality", *scored, "--size", 2 if small else 4, "--draws", 2],
        "adaptation": ["adaptation", *adapted, "--bitext", bitext, *groups],
    }


def main() -> None:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="such as curves or hapax (default: all)")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--limit", type=int, help="examples to take from each file")
    parser.add_argument("--publish", action="store_true", help="copy the plots of docs/thesis.md to docs/images")
    options = parser.parse_args()
    if options.publish and options.limit:
        parser.error("--publish takes the full sets")
    translator = peers.ready_for_calque(options.model, "fr")
    bitext = options.shared / "data/bitext" / f"tatoeba.en-fr.{'dev' if options.limit else 'train'}.tsv.gz"
    for name in options.sets:
        folder = common.work_folder("study", f"{name}-{options.limit or 'all'}")
        files = {
            split: options.shared / "data/nlu" / name / f"{split}.jsonl.gz"
            for split in ("en.train", "en.test", "fr.train", "fr.test")
        }
        if options.limit:
            for split, path in files.items():
                sample = common.evenly_spaced(common.read_lines(path), options.limit)
                files[split] = common.write_lines(folder / f"{split}.jsonl", sample)
        parts = studies(files, bitext, translator, bool(options.limit))
        if unknown := set(options.parts) - set(parts):
            parser.error(f"there is no part {min(unknown)}; choose from {', '.join(parts)}")
        for part in options.parts or parts:
            done = common.calque("study", *parts[part], "--markdown", "-o", folder / part)
            print(f"## {name}: {part} ({done.usage.cpu:.0f} CPU s)\n\n{done.stdout}", flush=True)
            if options.publish and (name, part) in PUBLISHED:
                shutil.copy(folder / part / f"{part}.svg", common.ROOT / "docs/images" / f"{part}-{name}.svg")


if __name__ == "__main__":
    main()
