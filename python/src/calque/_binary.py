"""Finds the calque binary, and runs it once or keeps it running."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import IO, Any, Union

Path = Union[str, "os.PathLike[str]"]
Paths = Union[Path, Sequence[Path]]

# Every system's pipes hold this much, so writing it cannot block.
PIPE_BYTES = 4096


class CalqueError(Exception):
    """A job failed (status 1), or the call was wrong (status 2). The message is the command's."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


@cache
def binary() -> str:
    """Returns the path of the binary: $CALQUE_BINARY, or else the one that came with this package."""
    if chosen := os.environ.get("CALQUE_BINARY"):
        return chosen
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("calque") or []:
            if file.name in ("calque", "calque.exe"):
                # pip install --target puts it beside the package, and not where its record says.
                beside = os.path.join(os.path.dirname(__file__), "..", "bin", file.name)
                for path in (str(file.locate()), beside):
                    if os.path.isfile(path):
                        return os.path.abspath(path)
    raise CalqueError("the calque binary is missing; install the package again, or set CALQUE_BINARY")


def several(value: Any) -> list[Any]:
    return [value] if isinstance(value, (str, int, float, os.PathLike)) else list(value)


def command(name: str, arguments: Sequence[Path], options: dict[str, Any]) -> list[str]:
    """Spells a call so that no value can be read as a flag. A list repeats its flag."""
    flags = []
    for option, values in options.items():
        for value in [] if values is None else several(values):
            spelled = os.fspath(value) if isinstance(value, os.PathLike) else value
            flags.append(f"--{option.replace('_', '-')}={spelled}")
    return [binary(), *name.split(), *flags, "--", *(os.fspath(path) for path in arguments)]


def failure(said: bytes, status: int) -> CalqueError:
    message = ("\n" + said.decode(errors="replace")).rpartition("\ncalque: ")[2].partition("\nRun '")[0].strip()
    return CalqueError(message or f"calque ended with status {status}", status)


def rows(lines: bytes) -> list[Any]:
    return list(json.loads(b"[" + lines.rstrip().replace(b"\n", b",") + b"]"))


def run(call: list[str], given: str = "", verbose: bool = False) -> list[Any]:
    """Returns the lines of JSON that a call prints. If verbose, its notes go to standard error."""
    done = subprocess.run(call, input=given.encode(), capture_output=True)
    if done.returncode != 0:
        raise failure(done.stderr, done.returncode)
    if verbose:
        sys.stderr.write(done.stderr.decode(errors="replace"))
    return rows(done.stdout)


class Worker:
    """A running command that answers each line with a line of JSON. It starts again after a failure or a fork."""

    def __init__(self, call: list[str]) -> None:
        self._call, self._folder = call, os.getcwd()
        self._lock = threading.Lock()
        self._running: _Process | None = None

    def ask(self, lines: Sequence[str]) -> list[Any]:
        if not lines:
            return []
        question = ("\n".join(lines) + "\n").encode()
        with self._lock:
            if self._running is None or self._running.owner != os.getpid():
                self._running = _Process(self._call, self._folder)
            try:
                return self._running.ask(question, len(lines))
            except BaseException:
                # Answers left in the pipe would go to the next question.
                self._stop()
                raise

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        if self._running is not None:
            self._running.stop()
        self._running = None


class _Process:
    def __init__(self, call: list[str], folder: str) -> None:
        self.owner = os.getpid()
        self.notes = tempfile.TemporaryFile()  # noqa: SIM115
        pipe = subprocess.PIPE
        # In a session of its own, it outlives a Ctrl-C that the program handles. It ends with its input.
        self.process = subprocess.Popen(
            call, bufsize=0, stdin=pipe, stdout=pipe, stderr=self.notes, cwd=folder, start_new_session=True
        )
        assert self.process.stdin is not None and self.process.stdout is not None
        self.questions, self.answers = self.process.stdin, self.process.stdout
        self.stop = weakref.finalize(self, _end, self.process, self.owner, [self.questions, self.answers, self.notes])

    def ask(self, question: bytes, count: int) -> list[Any]:
        if len(question) <= PIPE_BYTES:
            self.send(question)
        else:
            threading.Thread(target=self.send, args=(question,), daemon=True).start()
        answers: list[Any] = []
        partial = b""
        while len(answers) < count:
            received = self.answers.read(1 << 16)
            if not received:
                status = self.process.wait()
                self.notes.seek(0)
                raise failure(self.notes.read(), status)
            whole, _, partial = (partial + received).rpartition(b"\n")
            answers += rows(whole)
        return answers

    def send(self, question: bytes) -> None:
        left = memoryview(question)
        # If the command has failed, reading its answer says why.
        with suppress(OSError, ValueError):
            while left:
                left = left[self.questions.write(left) :]


def _end(process: subprocess.Popen[bytes], owner: int, files: list[IO[bytes]]) -> None:
    if owner == os.getpid():
        process.kill()
        process.wait()
    for file in files:
        file.close()
