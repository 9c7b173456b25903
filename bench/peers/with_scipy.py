"""Score every pair of documents with SciPy, from what bench/corpustimer printed.

The words of one document that have a translation in the other are the features that the two share,
so all the pairs are one product. It is taken in blocks on every core, once between sparse matrices
and once against dense blocks. Prints a JSON object with the best times and the sum of the 16-bit scores.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from scipy import sparse

FULL_SCORE = 65535
REPEATS = 3
BLOCK = {"sparse": 512, "dense": 128}


def incidence(rows: list[list[int] | None], width: int) -> Any:
    distinct = [sorted(set(row or [])) for row in rows]
    starts = np.cumsum([0, *map(len, distinct)], dtype=np.int32)
    columns = np.fromiter((column for row in distinct for column in row), np.int32)
    return sparse.csr_array((np.ones(len(columns), np.int16), columns, starts), shape=(len(rows), width))


def score_pairs(source: Any, target: Any, links: Any, known: list[Any], product: str) -> Any:
    counts = [(side @ words).astype(np.float32) for side, words in zip((source, target), known, strict=True)]
    linked_source, linked_target = np.flatnonzero(links.sum(axis=1)), np.flatnonzero(links.sum(axis=0))
    source, target, links = source[:, linked_source], target[:, linked_target], links[linked_source][:, linked_target]
    rows = sparse.hstack([source, (source @ links).sign()], format="csr")
    columns = sparse.hstack([(target @ links.T).sign(), target], format="csr")
    by_feature = columns.T.tocsr() if product == "sparse" else None
    scores = np.empty((rows.shape[0], columns.shape[0]), np.uint16)

    def score_block(first: int) -> None:
        block = slice(first, first + BLOCK[product])
        if product == "sparse":
            shared = (rows[block] @ by_feature).toarray()
        else:
            shared = (columns @ rows[block].T.toarray(order="C")).T
        scores[block] = shared * (FULL_SCORE / np.maximum(counts[0][block, None] + counts[1], 1)) + 0.5

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(score_block, range(0, rows.shape[0], BLOCK[product])))
    return scores


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        given = json.load(file)
    known = [np.array(given[f"{side}_known"], np.int32) for side in ("source", "target")]
    source, target = incidence(given["source"], len(known[0])), incidence(given["target"], len(known[1]))
    links = incidence(given["links"], len(known[1]))
    results = {}
    for product in BLOCK:
        walls, cpus = [], []
        for _ in range(REPEATS):
            wall, cpu = time.perf_counter(), time.process_time()
            scores = score_pairs(source, target, links, known, product)
            walls.append(time.perf_counter() - wall)
            cpus.append(time.process_time() - cpu)
        results[product] = {"wall": min(walls), "cpu": min(cpus), "sum": int(scores.sum(dtype=np.uint64))}
    print(json.dumps(results))


if __name__ == "__main__":
    main()
