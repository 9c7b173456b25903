"""Induce a lexicon as is usual: fastText vectors of each side, mapped by a dictionary, ranked by CSLS.

The vectors are gensim's skip-gram, with 200 dimensions and 10 epochs. The map is that of VecMap's
--supervised setting: normalise, whiten, rotate, re-weight by the root of the singular values, de-whiten.
"""

import argparse
import gzip
import json
import os
import re
from pathlib import Path

import numpy as np
from gensim.models import FastText, KeyedVectors
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
TOP = 20
NEIGHBOURS = 10


def train(paths: list[Path]) -> KeyedVectors:
    lines = []
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as rows:
            lines += [re.findall(r"\w+", json.loads(row)["text"].lower()) for row in rows]
    return FastText(lines, sg=1, vector_size=200, epochs=10, min_count=5, workers=len(os.sched_getaffinity(0))).wv


def unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), dtype=np.float32)


def whitening(vectors: Matrix) -> Matrix:
    _, values, axes = np.linalg.svd(vectors, full_matrices=False)
    return np.asarray(axes.T / values @ axes, dtype=np.float32)


def maps(x: Matrix, z: Matrix) -> list[Matrix]:
    white_x, white_z = whitening(x), whitening(z)
    left, values, right = np.linalg.svd((x @ white_x).T @ (z @ white_z))
    return [
        white @ turn * values**0.5 @ turn.T @ np.linalg.inv(white) @ turn
        for white, turn in ((white_x, left), (white_z, right.T))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--source", "--target"):
        parser.add_argument(name, type=Path, action="append", required=True)
    for name in ("--dict", "--words", "-o"):
        parser.add_argument(name, type=Path, required=True)
    arguments = parser.parse_args()
    source, target = train(arguments.source), train(arguments.target)
    words = list(dict.fromkeys(line.split("\t")[0] for line in arguments.words.read_text("utf-8").splitlines()))
    pairs = [line.split("\t")[:2] for line in arguments.dict.read_text("utf-8").splitlines()]
    known = [(a, b) for a, b in pairs if a in source.key_to_index and b in target.key_to_index]
    x, z = unit(np.vstack([source.vectors, source[words]])), unit(target.vectors)
    x, z = unit(x - x.mean(axis=0)), unit(z - z.mean(axis=0))
    to_x, to_z = maps(x[[source.key_to_index[a] for a, _ in known]], z[[target.key_to_index[b] for _, b in known]])
    x, z = unit(x @ to_x), unit(z @ to_z)
    x, queries = x[: -len(words)], x[-len(words) :]
    parts = np.array_split(z, 1 + len(z) // 1000)
    hubs = np.concatenate([np.partition(part @ x.T, -NEIGHBOURS)[:, -NEIGHBOURS:].mean(axis=1) for part in parts])
    with open(arguments.o, "w", encoding="utf-8") as out:
        for word, query in zip(words, queries, strict=True):
            scores = 2 * z @ query - hubs
            out.writelines(f"{word}\t{target.index_to_key[n]}\t{scores[n]:.4f}\n" for n in np.argsort(-scores)[:TOP])


if __name__ == "__main__":
    main()
