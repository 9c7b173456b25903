"""Place the spans of MTOP's English utterances on their human translations, and compare with the human spans.

A span error is a top-level span that is missed or wrong, by the rules of tools/score.py; so a span with a wrong
edge counts twice.
"""

import importlib
import sys
from collections import Counter
from pathlib import Path

import common
import peers

SYSTEMS = [*peers.ALIGNERS, "calque"]
LANGUAGES = ["fr", "de"]


def joined(rows: list[common.Row]) -> common.Row:
    """Return one paragraph of several utterances, each made a sentence."""
    text, spans = "", []
    for row in rows:
        spans += shifted(row["spans"], len(text))
        sentence = row["text"][0].upper()[0] + row["text"][1:]
        text += sentence + (" " if sentence.endswith((".", "?", "!")) else ". ")
    return {"id": rows[0]["id"], "text": text.strip(), "intent": "", "spans": spans}


def shifted(spans: list[common.Row], by: int) -> list[common.Row]:
    return [
        {
            **span,
            "start": span["start"] + by,
            "end": span["end"] + by,
            "children": shifted(span.get("children", []), by),
        }
        for span in spans
    ]


def write_task(data: Path, language: str, split: str, size: int, folder: Path) -> tuple[Path, Path, Path]:
    """Write the source, the bare translations and the gold rows, for the ids that both languages have."""
    targets = {row["id"]: row for row in common.read_rows(data / f"{language}.{split}.jsonl.gz")}
    source = [row for row in common.read_rows(data / f"en.{split}.jsonl.gz") if row["id"] in targets]
    gold = [targets[row["id"]] for row in source]
    if size > 1:
        source, gold = ([joined(rows[i : i + size]) for i in range(0, len(rows), size)] for rows in (source, gold))
    return (
        common.write_rows(folder / "source.jsonl", source),
        common.write_rows(folder / "translations.jsonl", ({"id": row["id"], "text": row["text"]} for row in gold)),
        common.write_rows(folder / "gold.jsonl", gold),
    )


def span_errors(gold: Path, predicted: Path) -> dict[str, int]:
    concepts = importlib.import_module("score").concepts
    wanted, found = (
        {row["id"]: concepts(row["text"], row.get("spans"), nested=False) for row in common.read_rows(path)}
        for path in (gold, predicted)
    )
    errors = {}
    for key, spans in wanted.items():
        guess = found.get(key, Counter())
        errors[key] = (spans - guess).total() + (guess - spans).total()
    return errors


def confidence_cells(predicted: Path, errors: dict[str, int]) -> list[common.Cell]:
    """Return the share of errors in the least confident tenth, and the calibration error over ten such parts."""
    confidences = {row["id"]: row.get("confidence") for row in common.read_rows(predicted)}
    if None in confidences.values():
        return [None, None]
    keys = sorted(errors, key=lambda key: confidences.get(key) or 0)
    tenths = [keys[i * len(keys) // 10 : (i + 1) * len(keys) // 10] for i in range(10)]
    gaps = (abs(sum((confidences.get(key) or 0) - (errors[key] == 0) for key in tenth)) for tenth in tenths)
    return [100 * sum(errors[key] for key in tenths[0]) / max(sum(errors.values()), 1), 100 * sum(gaps) / len(keys)]


def main() -> None:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--reuse", action="store_true", help="score the peers' earlier outputs where they exist")
    parser.add_argument("--join", type=int, default=1, metavar="N", help="make prose of N utterances at a time")
    options = parser.parse_args()
    sys.path.append(str(options.shared / "tools"))

    table = []
    for language in options.languages:
        folder = common.work_folder("project", f"{language}-{options.split}-{options.join}")
        data = options.shared / "data/nlu/mtop"
        source, translations, gold = write_task(data, language, options.split, options.join, folder)
        for system in options.systems:
            common.note(f"projecting onto {language} with {system}")
            output = folder / f"{system}.jsonl"
            usage = None
            if system == "calque":
                translator = peers.ready_for_calque(options.model, language)
                usage = common.calque(
                    "project", source, "--translations", translations, "-o", output, "--fresh", *translator
                ).usage
            elif not (options.reuse and output.exists()):
                usage = peers.align(system, options.shared, language, source, translations, output, "--keep-partial")
            scores = common.score(options.shared, gold, output)
            errors = span_errors(gold, output)
            quality = [scores["f1"], scores["f1_nested"], sum(errors.values()), *confidence_cells(output, errors)]
            table.append([language, system, *quality, *common.usage_cells(usage)])
    header = ["language", "system", f"{options.split} F1", "nested F1", "span errors"]
    common.print_table([*header, "% in lowest tenth", "calibration error", *common.USAGE_HEADER], table)


if __name__ == "__main__":
    main()
