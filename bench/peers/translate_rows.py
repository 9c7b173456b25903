"""The first step of the aligner pipelines: translate_rows MODEL_FOLDER LANGUAGE SOURCE.jsonl OUT.jsonl.

Writes a row {id, text} for each source row.
"""

import sys
from pathlib import Path

from common import read_rows, write_rows
from peers.translator import Translator

if __name__ == "__main__":
    model, language, source, output = sys.argv[1:]
    rows = read_rows(Path(source))
    texts = Translator(Path(model), language).utterances([row["text"] for row in rows])
    write_rows(Path(output), ({"id": row["id"], "text": text} for row, text in zip(rows, texts, strict=True)))
