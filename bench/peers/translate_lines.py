"""Translate a sentence a line: translate_lines MODEL_FOLDER LANGUAGE BEAM IN OUT.

Prints the wall and CPU seconds spent after the imports, as JSON.
"""

import json
import sys
import time
from pathlib import Path

from common import read_lines, write_lines
from peers.translator import Translator

if __name__ == "__main__":
    model, language, beam, source, output = sys.argv[1:]
    wall, cpu = time.perf_counter(), time.process_time()
    write_lines(Path(output), Translator(Path(model), language).sentences(read_lines(Path(source)), int(beam)))
    print(json.dumps({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}))
