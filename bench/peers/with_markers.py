"""Port by marking the spans, as EasyProject does: with_markers MODEL_FOLDER LANGUAGE SOURCE.jsonl OUT.jsonl.

Each top-level span is put between brackets, and the marked utterance is translated. Where the spans have several
labels, their verbatims are translated alone, and each pair of brackets takes the label of the verbatim that it
most resembles. An example whose brackets do not all come back is dropped.
"""

import re
import sys
from difflib import SequenceMatcher
from pathlib import Path

from scipy.optimize import linear_sum_assignment

from common import Row, read_rows, write_rows
from peers.translator import Translator

MARKED = re.compile(r"\[([^\[\]]*)\]")
ORDER_BONUS = 0.01  # breaks ties in favour of the source's order


def mark(row: Row) -> str:
    text: str = row["text"]
    for span in sorted(row["spans"], key=lambda span: -span["start"]):
        # The model loses fewer brackets when spaces keep them apart from the words.
        text = f"{text[: span['start']]}[ {text[span['start'] : span['end']]} ]{text[span['end'] :]}"
    return text


def unmark(marked: str) -> tuple[str, list[tuple[int, int]]]:
    """Return the text without its brackets, and the start and end of what each pair held."""
    text, ranges = "", []
    for index, part in enumerate(MARKED.split(marked)):
        if index % 2:
            part = part.strip()
            ranges.append((len(text), len(text) + len(part)))
        text += part
    return text, ranges


def verbatims_to_match(row: Row) -> list[str]:
    """Return the row's verbatims, or none if its spans all have one label and so need no matching."""
    if len({span["label"] for span in row["spans"]}) < 2:
        return []
    return [row["text"][span["start"] : span["end"]] for span in row["spans"]]


def port(rows: list[Row], translator: Translator) -> list[Row]:
    survivors = []
    for row, marked in zip(rows, translator.utterances([mark(row) for row in rows]), strict=True):
        text, ranges = unmark(marked)
        intact = len(ranges) == len(row["spans"]) and all(start < end for start, end in ranges)
        if intact and text.strip() and not re.search(r"[\[\]]", text):
            survivors.append((row, text, ranges))

    verbatims = sorted({verbatim for row, _, _ in survivors for verbatim in verbatims_to_match(row)})
    translated = dict(zip(verbatims, translator.sentences(verbatims), strict=True))

    def likeness(verbatim: str, found: str) -> float:
        forms = (verbatim, translated[verbatim])
        return max(SequenceMatcher(None, form.lower(), found.lower()).ratio() for form in forms)

    ported = []
    for row, text, ranges in survivors:
        spans = row["spans"]
        if ambiguous := verbatims_to_match(row):
            scores = [
                [likeness(verbatim, text[start:end]) + ORDER_BONUS * (i == j) for j, verbatim in enumerate(ambiguous)]
                for i, (start, end) in enumerate(ranges)
            ]
            spans = [spans[j] for j in linear_sum_assignment(scores, maximize=True)[1]]
        placed = [
            {"start": start, "end": end, "label": span["label"]}
            for span, (start, end) in zip(spans, ranges, strict=True)
        ]
        ported.append({**row, "source": row["id"], "text": text, "spans": placed})
    return ported


if __name__ == "__main__":
    model, language, source, output = sys.argv[1:]
    write_rows(Path(output), port(read_rows(Path(source)), Translator(Path(model), language)))
