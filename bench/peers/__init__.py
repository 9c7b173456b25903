"""The pipelines that a team would build from PyPI instead of using Calque, each a process of its own.

This module launches them, and imports none of their libraries. Models are downloaded and converted before any
timed run, for the peers and for Calque alike.
"""

import argparse
import functools
import json
import sys
from collections.abc import Mapping
from pathlib import Path

import common

DEFAULT_MODEL = "google-t5/t5-small"
BERT = "google-bert/bert-base-multilingual-cased"
ALIGNERS = ["simalign", "eflomal"]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = common.argument_parser(description)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a T5 or Marian model, by hub name or folder")
    return parser


def peer(module: str, *arguments: str | int | Path, env: Mapping[str, str] | None = None) -> common.Run:
    """Run and measure one of this package's modules."""
    path = {"PYTHONPATH": str(common.ROOT / "bench")}
    return common.run([sys.executable, "-m", f"peers.{module}", *arguments], env={**path, **(env or {})})


def folder_name(model: str) -> str:
    return model.strip("./").replace("/", "--")


def converted(model: str, precision: str = "int8") -> Path:
    """Return the folder of a model in CTranslate2's format, converting it the first time."""
    folder = common.work_folder("ctranslate2", precision) / folder_name(model)
    if not folder.exists():
        peer("convert", model, precision, folder)
    return folder


def translates(model: str, language: str) -> bool:
    return f"en-{language}" in json.loads((converted(model) / "prefixes.json").read_text())


@functools.cache
def ready_for_calque(model: str, language: str) -> tuple[str, ...]:
    """Have Calque fetch and convert a model, and return the flags that select it."""
    flags = ("--to", language, "--translator", model)
    common.calque("translate", *flags, stdin=common.write_lines(common.work_folder() / "hello.txt", ["Hello."]))
    return flags


@functools.cache
def _bert_folder() -> str:
    return peer("download", BERT).stdout.strip()


def align(aligner: str, shared: Path, language: str, *arguments: str | Path) -> common.Usage:
    """Run an aligner's pipeline on the arguments that peers.place defines."""
    if aligner == "simalign":
        return peer("with_simalign", *arguments, "--encoder", _bert_folder()).usage
    bitext = shared / f"data/bitext/tatoeba.en-{language}.train.tsv.gz"
    return peer("with_eflomal", *arguments, *(["--bitext", str(bitext)] if bitext.exists() else [])).usage
