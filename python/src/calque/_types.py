"""The shapes of the JSON that the binary prints. At run time they are plain dicts."""

from __future__ import annotations

from typing import Any, TypedDict


class _SpanBase(TypedDict):
    start: int
    end: int
    label: str


class Span(_SpanBase, total=False):
    """A slot. Its words are text[start:end]."""

    value: Any
    role: str
    group: str
    confidence: float
    children: list[Span]


class _ParseBase(TypedDict):
    text: str
    intent: str
    spans: list[Span]


class Parse(_ParseBase, total=False):
    confidence: float


class Remark(TypedDict, total=False):
    id: str
    place: str
    text: str
    reason: str
    translation: str
    confidence: float


class Summary(TypedDict):
    """What a port made for one language. `calque port --json` prints these keys and a few more."""

    lang: str
    output: str
    examples: int
    ported: int
    rows: int
    left_out: list[Remark]
    doubtful: list[Remark]
    notes: list[Remark]


class _PairBase(TypedDict):
    source: str
    target: str
    score: float


class Pair(_PairBase, total=False):
    """A term and one mined translation."""

    source_example: str
    target_example: str


class Range(TypedDict):
    start: int
    end: int


class _HitBase(TypedDict):
    id: str
    score: float
    snippet: str
    highlights: list[Range]


class Hit(_HitBase, total=False):
    title: str


class _ResultsBase(TypedDict):
    query: str
    hits: list[Hit]


class Results(_ResultsBase, total=False):
    note: str
    unknown: list[str]
    words: list[dict[str, Any]]


class Changes(TypedDict):
    added: int
    updated: int
    unchanged: int
    deleted: int
    documents: int
