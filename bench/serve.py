"""Load /model/parse with wrk, on calque serve and on Rasa's own server.

Both parsers are trained on the same sample of MASSIVE's human French, and are sent its test utterances in turn.
Rasa gets its fastest pipeline that finds intents and entities, with no neural network, and a process on every core.
wrk shares the cores with the server, which costs the faster one more.
"""

import argparse
import contextlib
import json
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
import servers

SYSTEMS = ["calque", "rasa"]
WARM_UP_SECONDS = 3
CHECKED_ANSWERS = 100

RASA_CONFIG = """\
recipe: default.v1
assistant_id: bench
language: fr
pipeline:
- name: WhitespaceTokenizer
- name: CountVectorsFeaturizer
- name: CRFEntityExtractor
- name: LogisticRegressionClassifier"""

# With the default backlog of 100, Rasa would drop some of the first connections.
RASA_ENV = {"RASA_TELEMETRY_ENABLED": "false", "SANIC_BACKLOG": "4096", "OMP_NUM_THREADS": "1"}

WRK_SCRIPT = """\
local requests, sent = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", "/model/parse", {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  sent = sent % #requests + 1
  return requests[sent]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"requests": %d, "seconds": %f, "errors": %d, "p50": %f, "p99": %f}', summary.requests,
    summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end"""


def calque_commands(train: Path) -> list[common.Command]:
    model = train.with_name("calque.model")
    common.calque("train", train, "--lang", "fr", "-o", model)
    return [[common.build_calque(), "serve", "--model", model, "--listen", f"127.0.0.1:{servers.PORT}"]]


def rasa_commands(train: Path, python: str) -> list[common.Command]:
    """Return a server for each core. Rasa's own workers would need Redis for their locks."""
    model, rasa = train.with_name("rasa.tar.gz"), [python, "-m", "rasa"]
    if not model.exists():
        data, config = train.with_name("nlu.yml"), common.write_lines(train.with_name("config.yml"), [RASA_CONFIG])
        common.calque("convert", train, "-o", data)
        common.note("training Rasa")
        common.run(
            [*rasa, "train", "nlu", "-u", data, "-c", config, "--out", model.parent, "--fixed-model-name", "rasa"],
            env={**RASA_ENV, "RASA_MAX_CACHE_SIZE": "0"},
        )
    serve: common.Command = [
        *rasa,
        "run",
        "--enable-api",
        "--quiet",
        "-m",
        model,
        "-i",
        "127.0.0.1",
        "-p",
        servers.PORT,
    ]
    return [serve] * len(os.sched_getaffinity(0))


def right_intents(server: servers.Server, test: list[common.Row]) -> float:
    """Return the percentage of right intents, which shows that the timed answers are real parses."""
    sample = common.evenly_spaced(test, CHECKED_ANSWERS)
    answers = [server.ask("/model/parse", {"text": row["text"]}) for row in sample]
    if not any(answer["entities"] for answer in answers):
        sys.exit(f"{server.address} finds no entities")
    return 100 * sum(a["intent"]["name"] == row["intent"] for a, row in zip(answers, sample, strict=True)) / len(sample)


def load(running: list[servers.Server], bodies: Path, connections: int, seconds: int) -> list[common.Cell]:
    script = common.write_lines(bodies.with_name("parse.lua"), [WRK_SCRIPT])

    def wrk(server: servers.Server) -> common.Row:
        flags: common.Command = ["-t", 1, "-c", connections // len(running), "-d", seconds, "--timeout", "30s"]
        report = common.run(["wrk", *flags, "-s", script, server.address, "--", bodies]).stdout
        result: common.Row = json.loads(report.splitlines()[-1])
        return result

    cpu_before, memory = sum(server.cpu_seconds() for server in running), []
    with ThreadPoolExecutor(len(running)) as pool:
        pending = pool.map(wrk, running)
        for _ in range(seconds * 2):
            time.sleep(0.5)
            memory.append(sum(server.resident_mb() for server in running))
        results = list(pending)
    cpu, requests = sum(server.cpu_seconds() for server in running) - cpu_before, sum(r["requests"] for r in results)
    third = len(memory) // 3
    return [
        round(requests / max(result["seconds"] for result in results)),
        round(requests / cpu),
        sum(result["errors"] for result in results),
        *(max(result[percentile] for result in results) for percentile in ("p50", "p99")),
        " / ".join(f"{max(memory[part * third : (part + 1) * third]):.0f}" for part in range(3)),
    ]


def measure(system: str, options: argparse.Namespace, train: Path, test: list[common.Row]) -> list[common.Cell]:
    commands = calque_commands(train) if system == "calque" else rasa_commands(train, options.rasa)
    bodies = common.write_rows(train.with_name("bodies.jsonl"), ({"text": row["text"]} for row in test))
    with contextlib.ExitStack() as stack:
        log = train.with_name(f"{system}.log")
        running = [stack.enter_context(servers.start(command, log, RASA_ENV)) for command in commands]
        for server in running:
            server.wait_for("/health" if system == "calque" else "/status")
        accuracy = right_intents(running[0], test)
        load(running, bodies, len(running), WARM_UP_SECONDS)
        common.note(f"loading {system} for {options.seconds} s")
        return [system, *load(running, bodies, options.connections, options.seconds), round(accuracy)]


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--rasa", default=os.environ.get("CALQUE_TEST_RASA"), help="a Python with rasa installed")
    parser.add_argument("--limit", type=int, default=2000, help="how many examples to train on; 0 for all")
    parser.add_argument("--connections", type=int, default=256)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    if not shutil.which("wrk"):
        parser.error("install wrk")
    if "rasa" in options.systems and not options.rasa:
        parser.error("name a Python with rasa installed, with --rasa or in CALQUE_TEST_RASA")
    data, folder = options.shared / "data/nlu/massive", common.work_folder("serve", str(options.limit or "all"))
    rows = common.evenly_spaced(common.read_lines(data / "fr.train.jsonl.gz"), options.limit)
    train, test = common.write_lines(folder / "train.jsonl", rows), common.read_rows(data / "fr.test.jsonl.gz")
    common.print_table(
        ["server", "parses/s", "a CPU second", "errors", "median ms", "p99 ms", "peak MB in each third", "intent %"],
        [measure(system, options, train, test) for system in options.systems],
    )


if __name__ == "__main__":
    main()
