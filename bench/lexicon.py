"""Measure `calque lexicon mine`: precision by tools/score_lexicon.py, calibration, time and memory.

`large` is 13 million words of encyclopaedia, news and novels. `small` is ttc-mobile, 700,000 words on
mobile technology. The dictionary is lexicon/seed, less every entry that has the stems of a listed term.
The dev lists are a tenth of the seed's stems, and the phrases of dict/ that both sides hold.
A cognate is a term with a reference translation that shares 70% of its letters, in order.

The peer trains fastText vectors with gensim and maps them as supervised VecMap does. It takes about
80 CPU-seconds on `small`, and over twenty minutes on `large`.
"""

import json
import re
import sys
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from statistics import fmean

import snowballstemmer

import common

CORPORA = {
    "large": (["wikipedia", "wikipedia-schools", "eltec"], ["wikipedia", "wikinews", "eltec"], "test.en-fr.tsv"),
    "small": (["ttc-mobile"], ["ttc-mobile"], "ttc-mobile.en-fr.tsv"),
}
DEV_OCCURRENCES = {"large": 10, "small": 5}
WEIGHTINGS = ["tf-idf", "log-likelihood", "log-odds", "ppmi"]
WORD = re.compile(r"[^\W\d_]+")

Pairs = list[tuple[str, str]]


def read_pairs(path: Path) -> Pairs:
    return [(cells[0], cells[1]) for cells in (line.split("\t") for line in common.read_lines(path))]


def write_pairs(path: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    return common.write_lines(path, ("\t".join(pair) for pair in pairs))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Return a function from a term to its stems."""
    stem = cache(snowballstemmer.stemmer(language).stemWord)
    return lambda term: " ".join(map(stem, WORD.findall(term.lower())))


def occurrences(paths: list[Path], terms: Iterable[str]) -> Counter[str]:
    """Count the terms in documents, as typed but for case and punctuation."""
    wanted = {tuple(WORD.findall(term.lower())): term for term in terms}
    counts: Counter[str] = Counter()
    for path in paths:
        for row in common.read_rows(path):
            words = WORD.findall(row["text"].lower())
            for size in range(1, 5):
                grams = zip(*(words[n:] for n in range(size)), strict=False)
                counts.update(map(wanted.__getitem__, filter(wanted.__contains__, grams)))
    return counts


def dev_list(data: Path, sources: list[Path], targets: list[Path], minimum: int) -> Pairs:
    english = stemmer("english")
    seed = read_pairs(data / "lexicon" / "seed.en-fr.tsv.gz")
    pairs = [pair for pair in seed if zlib.crc32(english(pair[0]).encode()) % 10 == 0]
    phrases = read_pairs(data / "dict" / "wiktionary.en-fr.tsv.gz") + read_pairs(
        data / "dict" / "freedict.en-fr.tsv.gz"
    )
    phrases += [(term, other) for other, term in read_pairs(data / "dict" / "wiktionary.fr-en.tsv.gz")]
    pairs += sorted({pair for pair in phrases if is_phrase(pair[0]) and is_phrase(pair[1]) and pair[0].islower()})
    in_source, in_target = occurrences(sources, (p[0] for p in pairs)), occurrences(targets, (p[1] for p in pairs))
    terms = {
        term
        for term, other in pairs
        if in_source[term] >= (2 if " " in term else minimum) and in_target[other] >= minimum // 2
    }
    return [pair for pair in pairs if pair[0] in terms]


def is_phrase(term: str) -> bool:
    """Tell a term of several words from an idiom, which starts or ends with a short word."""
    words = term.split()
    return len(words) > 1 and min(len(words[0]), len(words[-1])) > 3


def is_cognate(term: str, translation: str) -> bool:
    a, b = (unicodedata.normalize("NFD", word.lower()).encode("ascii", "ignore") for word in (term, translation))
    return SequenceMatcher(None, a, b).ratio() >= 0.7


def subsets(reference: Pairs) -> dict[str, Pairs]:
    cognates = {term for term, translation in reference if is_cognate(term, translation)}
    single = [pair for pair in reference if " " not in pair[0]]
    return {
        "single words": single,
        "of which not cognates": [pair for pair in single if pair[0] not in cognates],
        "multi-word terms": [pair for pair in reference if " " in pair[0]],
    }


def first_rows(mined: Path) -> dict[str, list[str]]:
    return {cells[0]: cells for cells in (line.split("\t") for line in reversed(common.read_lines(mined)))}


def exact_precision(reference: Pairs, mined: Path) -> float:
    """Return the percentage of terms whose first candidate is a reference translation in the very same form."""
    first = {term: cells[1].lower() for term, cells in first_rows(mined).items()}
    return 100 * len({term for term, other in reference if first.get(term) == other.lower()}) / len(dict(reference))


def score_bins(reference: Pairs, mined: Path) -> list[list[tuple[float, bool]]]:
    """Return the score of each first candidate and whether it is right, in up to 5 bins of rising score."""
    stem = snowballstemmer.stemmer("french").stemWord
    wanted = defaultdict(set)
    for term, translation in reference:
        wanted[term].add(stem(translation.lower()))
    first = first_rows(mined)
    bins = defaultdict(list)
    for term in wanted.keys() & first.keys():
        _, translation, score, *_ = first[term]
        bins[min(4, int(5 * float(score)))].append((float(score), stem(translation.lower()) in wanted[term]))
    return [bins[key] for key in sorted(bins)]


def calibration_error(reference: Pairs, mined: Path) -> float:
    """Return the mean gap, in points, between the score of first candidates and their precision."""
    gaps = (sum(score - right for score, right in rows) for rows in score_bins(reference, mined))
    return 100 * sum(map(abs, gaps)) / len(dict(reference))


def measure(shared: Path, corpus: str, split: str, systems: list[str]) -> None:
    data, folder = shared / "data", common.work_folder("lexicon", corpus, split)
    english, french, test_list = CORPORA[corpus]
    sources = [data / "comparable" / f"{name}.en.jsonl.gz" for name in english]
    targets = [data / "comparable" / f"{name}.fr.jsonl.gz" for name in french]
    words, dictionary = folder / "reference.tsv", folder / "dictionary.tsv"
    if not dictionary.exists():
        test = read_pairs(data / "lexicon" / test_list)
        listed = test if split == "test" else dev_list(data, sources, targets, DEV_OCCURRENCES[corpus])
        stems = stemmer("english")
        held_out, tested = ({stems(term) for term, _ in pairs} for pairs in (listed, test))
        write_pairs(words, (pair for pair in listed if split == "test" or stems(pair[0]) not in tested))
        seed = read_pairs(data / "lexicon" / "seed.en-fr.tsv.gz")
        write_pairs(dictionary, (pair for pair in seed if stems(pair[0]) not in held_out))
    inputs: list[str | Path] = ["--dict", dictionary, "--words", words]
    for flag, paths in (("--source", sources), ("--target", targets)):
        inputs += [word for path in paths for word in (flag, path)]

    rows: list[list[common.Cell]] = []
    for system in systems:
        mined = folder / f"{system}.tsv"
        if system == "fasttext":
            usage = common.run(
                [sys.executable, common.ROOT / "bench/peers/with_fasttext.py", *inputs, "-o", mined]
            ).usage
        else:
            method = ["--method", "standard", "--weighting", system] if system in WEIGHTINGS else []
            usage = common.calque("lexicon", "mine", *inputs, *method, "--to", "fr", "-o", mined).usage
        for name, pairs in subsets(read_pairs(words)).items():
            if pairs and (system == "calque" or name != "multi-word terms"):
                part = write_pairs(folder / "part.tsv", pairs)
                scorer = [sys.executable, str(shared / "tools" / "score_lexicon.py"), str(part), str(mined), "french"]
                precision = json.loads(common.run(scorer).stdout)
                error = calibration_error(pairs, mined) if system == "calque" else None
                cost = common.usage_cells(usage if name == "single words" else None)
                exact = exact_precision(pairs, mined)
                rows.append([system, name, len(dict(pairs)), *precision.values(), exact, error, *cost])
    print(f"{corpus}, {split}")
    if "calque" in systems:
        bins = score_bins(subsets(read_pairs(words))["single words"], folder / "calque.tsv")
        common.print_table(
            ["first candidates", "mean score %", "right %"],
            ([len(b), 100 * fmean(s for s, _ in b), 100 * fmean(r for _, r in b)] for b in bins),
        )
    header = ["system", "terms", "count", "P@1", "P@5", "P@20", "exact P@1", "calibration", *common.USAGE_HEADER]
    common.print_table(header, rows)


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("corpus", nargs="?", choices=CORPORA, default="small")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    systems = ["calque", "fasttext", *WEIGHTINGS]
    parser.add_argument(
        "--systems", nargs="+", choices=systems, default=systems[:2], help="a weighting: the standard approach"
    )
    arguments = parser.parse_args()
    measure(arguments.shared, arguments.corpus, arguments.split, arguments.systems)


if __name__ == "__main__":
    main()
