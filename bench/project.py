"""Place the spans of MTOP's English utterances on their human translations, and compare with the human spans.

A span error is a top-level span that is missed or wrong, by the rules of tools/score.py; so a span with a wrong
edge counts twice.
"""

import importlib
import sys
from pathlib import Path

import common
import peers

SYSTEMS = [*peers.ALIGNERS, "calque"]
LANGUAGES = ["fr", "de"]


def write_task(data: Path, language: str, split: str, folder: Path) -> tuple[Path, Path, Path]:
    """Write the source, the bare translations and the gold rows, for the ids that both languages have."""
    targets = {row["id"]: row for row in common.read_rows(data / f"{language}.{split}.jsonl.gz")}
    source = [row for row in common.read_rows(data / f"en.{split}.jsonl.gz") if row["id"] in targets]
    gold = [targets[row["id"]] for row in source]
    return (
        common.write_rows(folder / "source.jsonl", source),
        common.write_rows(folder / "translations.jsonl", ({"id": row["id"], "text": row["text"]} for row in gold)),
        common.write_rows(folder / "gold.jsonl", gold),
    )


def span_errors(gold: Path, predicted: Path) -> int:
    concepts = importlib.import_module("score").concepts
    wanted, found = (
        {row["id"]: concepts(row["text"], row.get("spans"), nested=False) for row in common.read_rows(path)}
        for path in (gold, predicted)
    )
    right = sum((spans & found[key]).total() for key, spans in wanted.items() if key in found)
    return int(sum(spans.total() for spans in [*wanted.values(), *found.values()]) - 2 * right)


def main() -> None:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--reuse", action="store_true", help="score the peers' earlier outputs where they exist")
    options = parser.parse_args()
    sys.path.append(str(options.shared / "tools"))

    table = []
    for language in options.languages:
        folder = common.work_folder("project", f"{language}-{options.split}")
        source, translations, gold = write_task(options.shared / "data/nlu/mtop", language, options.split, folder)
        for system in options.systems:
            common.note(f"projecting onto {language} with {system}")
            output = folder / f"{system}.jsonl"
            usage = None
            if system == "calque":
                translator = peers.ready_for_calque(options.model, language)
                output.unlink(missing_ok=True)  # an earlier output would pin its rows
                usage = common.calque(
                    "project", source, "--translations", translations, "-o", output, *translator
                ).usage
            elif not (options.reuse and output.exists()):
                usage = peers.align(system, options.shared, language, source, translations, output, "--keep-partial")
            scores = common.score(options.shared, gold, output)
            quality = [scores["f1"], scores["f1_nested"], span_errors(gold, output)]
            table.append([language, system, *quality, *common.usage_cells(usage)])
    header = ["language", "system", f"{options.split} F1", "nested F1", "span errors", *common.USAGE_HEADER]
    common.print_table(header, table)


if __name__ == "__main__":
    main()
