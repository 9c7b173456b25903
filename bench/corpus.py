"""Measure `calque corpus improve`. The base is the passages on countries, and the pool all the others.

improve   lexicon precision, M and vocabulary after each method, at an equal number of added words
study     `calque study lexicon`, the paper's protocol
strays    what each method keeps of documents that have no counterpart
pruning   what is lost when the pool is pruned to a ninth, as 370,000 documents are to 40,000
pairs     the time to score every pair of documents, against SciPy
cluster   time and memory to cluster 56,000 + 42,000 generated documents
pool      time and memory to improve those from a generated pool of 370,000 a side
"""

import argparse
import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import common

LANGUAGES = {"source": "en", "target": "fr"}
METHODS = ["cover", "cluster", "greedy"]
PAPER_BASE, PAPER_POOL = (56_000, 42_000), (370_000, 370_000)
SENTENCES_A_DOCUMENT, SENTENCES_A_SUBJECT = 10, 150
STRAYS = 400

Sides = list[Path]
Arguments = list[str | int | Path]


def flags(sides: Sides, prefix: str = "--") -> Arguments:
    return [word for side, path in zip(LANGUAGES, sides, strict=True) for word in (prefix + side, path)]


def saved(folder: Path) -> Sides:
    return [folder / f"{side}.jsonl" for side in LANGUAGES]


def ids(sides: Sides) -> set[str]:
    return {row["id"] for path in sides for row in common.read_rows(path)}


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.data = options, options.shared / "data"
        self.folder, self.dictionary = common.work_folder("corpus"), self.data / "lexicon" / "seed.en-fr.tsv.gz"
        self.languages: Arguments = ["--to", "fr", "--dict", self.dictionary]
        countries = set(common.read_lines(self.data / "comparable" / "countries.ids.txt"))
        self.base, self.pool = self.sides("base"), self.sides("pool")
        for language, base, pool in zip(LANGUAGES.values(), self.base, self.pool, strict=True):
            if not pool.exists():
                common.write_rows(base, (row for row in self.documents(language) if row["id"] in countries))
                common.write_rows(pool, (row for row in self.documents(language) if row["id"] not in countries))

    def sides(self, name: str) -> Sides:
        return [self.folder / f"{name}.{language}.jsonl" for language in LANGUAGES.values()]

    def documents(self, language: str, name: str = "*") -> Iterator[common.Row]:
        for path in sorted((self.data / "comparable").glob(f"{name}.{language}.jsonl.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                yield from map(json.loads, lines)

    def run_improve(self, name: str, base: Sides, *more: str | int | Path) -> tuple[dict[str, Any], common.Usage]:
        common.note(f"improving: {name}")
        run = common.calque(
            "corpus", "improve", *flags(base), *self.languages, *more, "--json", "-o", self.folder / name
        )
        return json.loads(run.stdout), run.usage

    def precision(self, sides: Sides) -> list[float]:
        """Return each miner's precision at 1 and at 20, on the listed words that occur in the base."""
        reference, mined = self.folder / "reference.tsv", self.folder / "mined.tsv"
        if not reference.exists():
            words = {word for row in common.read_rows(self.base[0]) for word in re.findall(r"\w+", row["text"].lower())}
            listed = common.read_lines(self.data / "lexicon" / "test.en-fr.tsv")
            common.write_lines(reference, (line for line in listed if line.split("\t")[0] in words))
        figures = []
        for miner in self.options.miners:
            wanted: Arguments = ["--words", reference, "--method", miner]
            common.calque("lexicon", "mine", *flags(sides), *self.languages, *wanted, "-o", mined)
            scorer = self.options.shared / "tools" / "score_lexicon.py"
            scores = json.loads(common.run([sys.executable, scorer, reference, mined, "french"]).stdout)
            figures += [scores["p@1"], scores["p@20"]]
        return figures

    def precision_header(self) -> list[str]:
        return [f"{miner} P@{top}" for miner in self.options.miners for top in (1, 20)]

    def improve(self) -> None:
        pool = flags(self.pool, "--pool-")
        budget: Arguments = ["--add-words", self.options.add_words] if self.options.add_words else []
        runs = {method: ["--method", method] for method in self.options.methods}
        runs |= {f"random {seed}": ["--method", "random", "--seed", seed] for seed in range(1, 1 + self.options.seeds)}
        rows: list[list[common.Cell]] = []
        precisions = {"original": self.precision(self.base)}
        for name, method in runs.items():
            report, _ = self.run_improve(name, self.base, *pool, *method, *budget)
            budget = budget or ["--add-words", report["added_words"]]
            precisions[name] = self.precision(saved(self.folder / name))
            rows = rows or [["original", 0, f"{report['before']['m']:.3f}", 100.0, *precisions["original"]]]
            m, vocabulary = f"{report['after']['m']:.3f}", 100.0 * report["vocabulary_kept"]
            rows.append([name, report["added_words"], m, vocabulary, *precisions[name]])
        randoms = [figures for name, figures in precisions.items() if name.startswith("random")]
        first, ratios = self.options.methods[0], []
        for before, after, *drawn in zip(precisions["original"], precisions[first], *randoms, strict=True):
            luck = sum(drawn) / len(drawn) - before
            ratios.append((after - before) / luck if luck > 0 else None)
        rows.append([f"gain of {first} over random's", None, None, None, *ratios])
        common.print_table(["corpus", "added words", "M", "vocabulary kept", *self.precision_header()], rows)

    def study(self) -> None:
        inputs = [*flags(self.base), *flags(self.pool, "--pool-"), *self.languages]
        print(common.calque("study", "lexicon", *inputs, "--markdown").stdout)

    def strays(self) -> None:
        mixed, strays = self.sides("mixed"), set()
        for language, name, base, path in zip(
            LANGUAGES.values(), ("eltec", "ttc-mobile"), self.base, mixed, strict=True
        ):
            added = common.evenly_spaced(list(self.documents(language, name)), STRAYS)
            strays |= {row["id"] for row in added}
            common.write_rows(path, common.read_rows(base) + added)
        rows: list[list[common.Cell]] = []
        for method in self.options.methods:
            report, _ = self.run_improve("strays", mixed, "--method", method)
            kept, countries = ids(saved(self.folder / "strays")), ids(self.base)
            shares = [100 * len(kept & part) / len(part) for part in (countries, strays)]
            rows.append([method, *shares, *(f"{m:.3f}" for m in (report["after"]["m"], report["random_m"]))])
        common.print_table(["method", "countries kept %", "strays kept %", "M", "M of a random subset"], rows)

    def pruning(self) -> None:
        options = [*flags(self.pool, "--pool-"), "--add-words", self.options.add_words or 400_000]
        base = ids(self.base)
        rows: list[list[common.Cell]] = []
        for method in self.options.methods:
            whole: set[str] = set()
            for candidates in ("all", 2000):
                limit: Arguments = [] if candidates == "all" else ["--candidates", candidates]
                report, _ = self.run_improve("pruning", self.base, *options, "--method", method, *limit)
                chosen = saved(self.folder / "pruning")
                added = ids(chosen) - base
                whole = whole or added
                same, m = 100 * len(added & whole) / len(whole), f"{report['after']['m']:.3f}"
                rows.append([method, candidates, report["added_words"], same, m, *self.precision(chosen)])
        common.print_table(
            ["method", "candidates", "added words", "same choice %", "M", *self.precision_header()], rows
        )

    def pairs(self) -> None:
        sample = self.sides("sample")
        for pool, path in zip(self.pool, sample, strict=True):
            common.write_lines(path, common.evenly_spaced(common.read_lines(pool), 8000))
        timer = common.work_folder("bin") / "corpustimer"
        common.run(["go", "build", "-C", common.ROOT, "-o", timer, "./bench/corpustimer"])
        printed = common.run([timer, *sample, self.dictionary]).stdout
        given = common.write_lines(self.folder / "stems.json", [printed])
        peers = json.loads(common.run([sys.executable, common.ROOT / "bench/peers/with_scipy.py", given]).stdout)
        ours = json.loads(printed)
        rows: list[list[common.Cell]] = []
        for name, result in {"Calque": ours, **{f"SciPy, sparse by {kind}": peers[kind] for kind in peers}}.items():
            if abs(result["sum"] / ours["sum"] - 1) > 1e-5:
                sys.exit(f"the scores of {name} add up to {result['sum']}, and Calque's to {ours['sum']}")
            ratios = [result[clock] / ours[clock] for clock in ("wall", "cpu")]
            rows.append([name, f"{result['wall']:.2f}", f"{result['cpu']:.2f}", *ratios])
        common.print_table(["system", "wall s", "CPU s", "wall ratio", "CPU ratio"], rows)

    def generated(self, name: str, sizes: tuple[int, int]) -> Sides:
        """Return documents that each draw sentences from one stretch of real text, so as to have a subject."""
        sides = self.sides(name)
        for language, size, path in zip(LANGUAGES.values(), sizes, sides, strict=True):
            if path.exists():
                continue
            split = (re.split(r"(?<=[.!?])\s+", row["text"]) for row in self.documents(language))
            sentences = [json.dumps(sentence, ensure_ascii=False)[1:-1] for part in split for sentence in part]
            draw = random.Random(path.name)
            with open(path.with_suffix(".partial"), "w", encoding="utf-8") as file:
                for n in range(size):
                    first = draw.randrange(len(sentences) - SENTENCES_A_SUBJECT)
                    text = " ".join(draw.sample(sentences[first : first + SENTENCES_A_SUBJECT], SENTENCES_A_DOCUMENT))
                    file.write(f'{{"id": "{name}-{language}-{n}", "text": "{text}"}}\n')
            path.with_suffix(".partial").replace(path)
        return sides

    def at_scale(self, methods: list[str], pool: Arguments) -> None:
        rows: list[list[common.Cell]] = []
        base = self.base if self.options.countries else self.generated("paper-base", PAPER_BASE)
        for method in methods:
            report, usage = self.run_improve("large", base, *pool, "--method", method)
            words = sum(report["before"][side]["words"] for side in LANGUAGES)
            counts = [sum(side["candidates"] for side in report["pool"]), sum(report["kept"]), sum(report["added"])]
            scores = (f"{m:.3f}" for m in (report["before"]["m"], report["after"]["m"]))
            rows.append([method, words, *counts, *scores, *common.usage_cells(usage)])
        header = ["method", "words", "candidates", "kept", "added", "M before", "M after", *common.USAGE_HEADER]
        common.print_table(header, rows)


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("task", choices=["improve", "study", "strays", "pruning", "pairs", "cluster", "pool"])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--miners", nargs="+", choices=["standard", "ranked"], default=["standard", "ranked"])
    parser.add_argument("--add-words", type=int, help="default: what the first method adds; 400,000 for pruning")
    parser.add_argument("--seeds", type=int, choices=range(1, 10), default=3, help="the number of random corpora")
    parser.add_argument("--countries", action="store_true", help="for pool, take the real base, not the generated one")
    options = parser.parse_args()
    bench = Bench(options)
    if options.task == "cluster":
        bench.at_scale(["cluster"], [])
    elif options.task == "pool":
        bench.at_scale(options.methods, flags(bench.generated("paper-pool", PAPER_POOL), "--pool-"))
    else:
        getattr(bench, options.task)()


if __name__ == "__main__":
    main()
