"""Time parsing, searching and porting through the Go package, the command, HTTP and Python.

Go, HTTP and Python have the parser or the index loaded beforehand; the command's time is that of its
whole process. HTTP takes one text a request, on two connections from Python's http.client, whose own
cost is included. Ports use a small phrase-based translator, so that the interface's share shows.
"""

import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import common

sys.path.insert(0, str(common.ROOT / "python" / "src"))
import calque  # noqa: E402

CONNECTIONS = 2
REPEATS = 3


def fastest(job: Callable[[], float]) -> float:
    return min(job() for _ in range(REPEATS))


def clock(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


@contextmanager
def serving(*flags: str | Path) -> Iterator[str]:
    """Run calque serve on a free port, and yield its address."""
    call = [str(word) for word in (common.build_calque(), "serve", "--listen", "127.0.0.1:0", *flags)]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr is not None
        try:
            yield next(found[1] for line in server.stderr if (found := re.search(r"http://([\d.:]+)", line)))
        finally:
            server.terminate()


def post(address: str, path: str, bodies: list[common.Row]) -> None:
    def send(share: list[common.Row]) -> None:
        connection = http.client.HTTPConnection(address)
        for body in share:
            connection.request("POST", path, json.dumps(body).encode())
            answer = connection.getresponse()
            content = json.loads(answer.read())
            if answer.status != 200:
                sys.exit(f"{path} answered {answer.status}: {content}")

    with ThreadPoolExecutor(CONNECTIONS) as pool:
        list(pool.map(send, [bodies[start::CONNECTIONS] for start in range(CONNECTIONS)]))


class Bench:
    def __init__(self, data: Path) -> None:
        shutil.rmtree(common.work_folder("interfaces"))
        self.folder = folder = common.work_folder("interfaces")
        self.timer, self.model, self.index = folder / "apitimer", folder / "model", folder / "index"
        self.translator, self.dictionary = folder / "en-fr", data / "dict" / "wiktionary.fr-en.tsv.gz"
        common.run(["go", "build", "-C", common.ROOT, "-o", self.timer, "./bench/apitimer"])
        common.calque("train", data / "nlu" / "multilingual-top" / "en.dev.jsonl.gz", "--lang", "en", "-o", self.model)
        common.calque("search", "index", data / "clir" / "tldr" / "docs.en.jsonl.gz", "-o", self.index)
        pairs = common.evenly_spaced(common.read_lines(data / "bitext" / "tatoeba.en-fr.train.tsv.gz"), 20_000)
        bitext = common.write_lines(folder / "bitext.tsv", pairs)
        common.calque("smt", "train", bitext, "--to", "fr", "--no-tune", "-o", self.translator)
        os.environ.update(
            CALQUE_BINARY=str(common.build_calque()), CALQUE_CACHE=str(common.work_folder("calque-cache"))
        )

    def go(self, *arguments: str | Path) -> float:
        return float(common.run([self.timer, *arguments]).stdout)

    def parse(self, address: str, texts: list[str]) -> list[Callable[[], float]]:
        listed, parser = common.write_lines(self.folder / "texts.txt", texts), calque.Parser(self.model)
        return [
            lambda: self.go("parse", self.model, listed),
            lambda: common.calque("parse", self.model, stdin=listed).usage.wall,
            lambda: clock(post, address, "/v1/parse", [{"text": text} for text in texts]),
            lambda: clock(parser.parse_many, texts),
        ]

    def search(self, address: str, texts: list[str]) -> list[Callable[[], float]]:
        listed = common.write_lines(self.folder / "texts.txt", texts)
        index = calque.Index(self.index, from_="fr", dictionary=self.dictionary)
        flags: common.Command = ["--from", "fr", "--dict", self.dictionary, "--json"]
        return [
            lambda: self.go("search", self.index, listed, "fr", self.dictionary),
            lambda: common.calque("search", "query", self.index, *flags, stdin=listed).usage.wall,
            lambda: clock(post, address, "/v1/search", [{"query": text} for text in texts]),
            lambda: clock(index.search_many, texts),
        ]

    def port(self, address: str, rows: list[common.Row]) -> list[Callable[[], float]]:
        source, using = common.write_rows(self.folder / "en.jsonl", rows), self.translator

        def output() -> Path:  # a new one each time, since a second port only updates the first
            return self.folder / f"fr.{time.monotonic_ns()}.jsonl"

        return [
            lambda: self.go("port", source, output(), "fr", using),
            lambda: common.calque("port", source, "--to", "fr", "-o", output(), "--translator", using).usage.wall,
            lambda: clock(post, address, "/v1/port", [{"examples": rows}]),
            lambda: clock(lambda: calque.port(source, to="fr", output=output(), translator=using, verbose=False)),
        ]


def main() -> None:
    data = common.argument_parser(__doc__).parse_args().shared / "data"
    bench = Bench(data)
    rows = common.read_rows(data / "nlu" / "multilingual-top" / "en.test.jsonl.gz")
    utterances = [row["text"] for row in rows] * 4
    queries = [line.split("\t")[1] for line in common.read_lines(data / "clir" / "tldr" / "topics.fr.tsv")] * 10
    table: list[list[common.Cell]] = []

    def measure(job: str, size: int, interfaces: list[Callable[[], float]]) -> None:
        milliseconds = [1000 * fastest(interface) for interface in interfaces]
        table.append([job, f"{size:,}", *milliseconds, milliseconds[-1] / milliseconds[0]])

    searching: list[str | Path] = ["--index", bench.index, "--query-lang", "fr", "--dict", bench.dictionary]
    with serving("--model", bench.model, "--to", "fr", "--translator", bench.translator, *searching) as address:
        for size in (2_000, 20_000):
            measure("parse", size, bench.parse(address, utterances[:size]))
        for size in (200, 2_000):
            measure("search", size, bench.search(address, queries[:size]))
        for size in (50, 500):
            measure("port", size, bench.port(address, common.evenly_spaced(rows, size)))
    common.print_table(["job", "items", "Go ms", "command ms", "HTTP ms", "Python ms", "Python / Go"], table)


if __name__ == "__main__":
    main()
