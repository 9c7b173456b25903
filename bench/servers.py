"""A server that a benchmark starts on loopback, asks, watches and stops."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import common

PORT = "{port}"  # stands for a free port in a command
START_SECONDS = 600

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    address: str
    log: Path

    def wait_for(self, path: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                _direct.open(self.address + path, timeout=START_SECONDS).close()
                return
            except OSError:
                time.sleep(0.2)
        sys.exit(f"the server did not start; see {self.log}")

    def ask(self, path: str, request: common.Row) -> common.Row:
        with _direct.open(self.address + path, json.dumps(request).encode(), timeout=60) as response:
            answer: common.Row = json.load(response)
        return answer

    def _stat(self, field: int) -> int:
        """Return a field of /proc/PID/stat, numbered as in proc(5)."""
        return int(Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[field - 3])

    def cpu_seconds(self) -> float:
        return (self._stat(14) + self._stat(15)) / os.sysconf("SC_CLK_TCK")

    def resident_mb(self) -> float:
        return self._stat(24) * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextlib.contextmanager
def start(command: common.Command, log: Path, env: Mapping[str, str] | None = None) -> Iterator[Server]:
    """Run a command in its log's folder until the block ends."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    words = [str(word).replace(PORT, port) for word in command]
    with open(log, "ab") as output:
        process = subprocess.Popen(
            words, cwd=log.parent, stdout=output, stderr=output, env={**os.environ, **(env or {})}
        )
    try:
        yield Server(process, f"http://127.0.0.1:{port}", log)
    finally:
        process.kill()
        process.wait()
