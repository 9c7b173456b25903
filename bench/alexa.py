"""Port the askplex skill's en-US model, and compare it with its authors' own French and German ones.

Samples are compared within an intent, without case or punctuation. A near match has the same slots
and is one word away. Coverage is the share of one side's samples, with their slots filled, that a
grammar trained on the other side parses with the right intent and slots. It is a lenient figure: the
grammar may skip words, and both sides are filled with the same values.
"""

import json
import re
from pathlib import Path

from common import Row, argument_parser, calque, print_table, read_rows, work_folder, write_rows

LOCALES = {"fr": "fr-FR", "de": "de-DE"}

Sample = tuple[str, tuple[str, ...]]  # the intent, and the words and {slots}


class Model:
    def __init__(self, path: Path) -> None:
        self.path = path
        intents = json.loads(path.read_text(encoding="utf-8"))["interactionModel"]["languageModel"]["intents"]
        self.intents = {intent["name"] for intent in intents}
        self.slots = {
            f"{intent['name']}.{slot['name']}: {slot['type']}" for intent in intents for slot in intent.get("slots", [])
        }
        self.samples: set[Sample] = {
            (intent["name"], tuple(re.findall(r"\{\w+\}|\w+", sample.casefold())))
            for intent in intents
            for sample in intent.get("samples", [])
        }


def is_near(first: Sample, second: Sample) -> bool:
    """Report whether adding, dropping or changing at most one word turns one sample into the other."""

    def shortened(words: tuple[str, ...]) -> list[tuple[str, ...]]:
        return [words if word.startswith("{") else words[:i] + words[i + 1 :] for i, word in enumerate(words)]

    (intent, words), (other_intent, others) = first, second
    changed = any(a == b for a, b in zip(shortened(words), shortened(others), strict=False))
    return intent == other_intent and (changed or words in shortened(others) or others in shortened(words))


def coverage(trained: Model, tested: Model, lang: str) -> float:
    def outline(row: Row) -> tuple[str, list[str]]:
        return row.get("intent", ""), [span["label"] for span in row.get("spans") or []]

    folder = work_folder("alexa", "coverage")
    calque("train", trained.path, "--lang", lang, "--engine", "grammar", "-o", folder / "model")
    calque("convert", tested.path, "--lang", lang, "-o", folder / "gold.jsonl")
    gold = list({row["text"]: row for row in read_rows(folder / "gold.jsonl")}.values())
    questions = write_rows(folder / "questions.jsonl", ({"id": row["id"], "text": row["text"]} for row in gold))
    parsed = map(json.loads, calque("parse", folder / "model", "--jsonl", stdin=questions).stdout.splitlines())
    return 100 * sum(outline(a) == outline(b) for a, b in zip(gold, parsed, strict=True)) / len(gold)


def compare(name: str, model: Model, other: Model, lang: str) -> list[str | float]:
    """Return a row of the table, and print what only this side has."""
    for kind, own in (("intents", model.intents - other.intents), ("slots", model.slots - other.slots)):
        print(f"{name}: {kind} that the other side lacks: {', '.join(sorted(own)) or 'none'}")
    near = sum(any(is_near(sample, candidate) for candidate in other.samples) for sample in model.samples)
    exact = len(model.samples & other.samples)
    return [name, len(model.intents), len(model.slots), len(model.samples), exact, near, coverage(other, model, lang)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--translator", default="google-t5/t5-small", help="default: %(default)s")
    parser.add_argument("--to", nargs="+", choices=LOCALES, default=list(LOCALES))
    arguments = parser.parse_args()
    skill = arguments.shared / "data" / "formats" / "alexa" / "askplex"
    rows = []
    for lang in arguments.to:
        locale = LOCALES[lang]
        output = work_folder("alexa") / f"{locale}.json"
        calque(
            "port", skill / "en-US.json", "--to", lang, "--translator", arguments.translator, "--fresh", "-o", output
        )
        ported, authors = Model(output), Model(skill / f"{locale}.json")
        rows += [
            compare(f"{locale} ported", ported, authors, lang),
            compare(f"{locale} authors", authors, ported, lang),
        ]
    print()
    print_table(
        ["model", "intents", "slots", "distinct samples", "exact", "exact or near", "% covered by the other"], rows
    )


if __name__ == "__main__":
    main()
