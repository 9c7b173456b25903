"""Recognise lines with hassil, and print each one's intent and the seconds taken as JSON.

Usage: with_hassil.py INTENTS.json LINES. Loading, and a first pass that fills hassil's caches, are not timed.
`recognize` stops at the first match, which is hassil's fastest way.
"""

import json
import sys
import time
from pathlib import Path

from hassil import Intents, recognize

import common


def main() -> None:
    intents = Intents.from_dict(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    lines = common.read_lines(Path(sys.argv[2]))
    for line in lines:
        recognize(line, intents)
    wall, cpu = time.perf_counter(), time.process_time()
    results = [recognize(line, intents) for line in lines]
    times = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
    print(json.dumps({"intents": [result.intent.name if result else "" for result in results], **times}))


if __name__ == "__main__":
    main()
