"""Train tools/judge.py's learner, parse with it, and print its scores and the seconds of each step as JSON.

Usage: timed_judge.py TOOLS TRAIN TEST. Imports and reading the files are not timed.
"""

import importlib
import json
import sys
import tempfile
import time


def main() -> None:
    tools, train_path, test_path = sys.argv[1:]
    sys.path.insert(0, tools)
    judge = importlib.import_module("judge")
    train, test = judge.read(train_path), judge.read(test_path)
    with tempfile.NamedTemporaryFile() as model:
        marks = [(time.perf_counter(), time.process_time())]
        predict = judge.fit(train, model.name)
        marks.append((time.perf_counter(), time.process_time()))
        predicted = predict(test)
        marks.append((time.perf_counter(), time.process_time()))
    times = {
        step: {"wall": end[0] - start[0], "cpu": end[1] - start[1]}
        for step, start, end in zip(["train", "parse"], marks, marks[1:], strict=False)
    }
    print(json.dumps({"scores": judge.score(test, predicted), **times}))


if __name__ == "__main__":
    main()
