"""Measure `calque search`: the quality of French queries on English documents, and its speed against peers.

quality  MAP on multi30k's test topics and on tldr. The lexicon is mined from the comparable corpora, with the
         searched documents added to the English side. The translator is trained on Tatoeba. Either may be given
         instead. tldr has no dev topics, so its topics that have no French serve as such, translated by t5-small.
table3   Li et al.'s table 3, by `calque study retrieval`, with lexicons mined from three corpora.
speed    The same expanded queries in Calque, bleve and tantivy: the best ten, on one thread. All index the same
         terms. The larger collection is multi30k's captions, dealt at random into documents of four.
"""

import functools
import json
import random
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import common

COLLECTIONS = ("multi30k", "tldr")
PEERS = common.ROOT / "bench" / "peers"
CORPUS: dict[str, tuple[str, ...]] = {
    "fr": ("wikipedia", "wikinews", "eltec", "ttc-mobile"),
    "en": ("wikipedia", "wikipedia-schools", "eltec", "ttc-mobile"),
}

Arguments = list[str | int | Path]


def work() -> Path:
    return common.work_folder("search")


def repeated(flag: str, paths: Sequence[Path]) -> Arguments:
    return [word for path in paths for word in (flag, path)]


@functools.cache
def turned(pairs: Path) -> Path:
    rows = (line.split("\t") for line in common.read_lines(pairs))
    return common.write_lines(
        work() / f"turned.{pairs.name.removesuffix('.gz')}", (f"{row[1]}\t{row[0]}" for row in rows)
    )


def dictionaries(data: Path) -> list[Path]:
    """Return FreeDict and Wiktionary from French, and then the same two from English, turned round."""
    names = ("freedict", "wiktionary")
    folder = data / "dict"
    return [folder / f"{name}.fr-en.tsv.gz" for name in names] + [
        turned(folder / f"{name}.en-fr.tsv.gz") for name in names
    ]


@functools.cache
def topics(data: Path, collection: str, language: str, split: str) -> dict[str, str]:
    def read(tag: str) -> dict[str, str]:
        rows = (line.split("\t", 1) for line in common.read_lines(data / "clir" / collection / f"topics.{tag}.tsv"))
        return {row[0]: row[1] for row in rows}

    queries = read(language)
    if (collection, split) == ("tldr", "dev"):
        tested = read("fr")
        others = {name: query for name, query in read("en").items() if name not in tested}
        return others if language == "en" else translated(others, "en", language, "google-t5/t5-small")
    return {name: queries[name] for name in read("fr") if collection != "multi30k" or name.startswith(split)}


def translated(queries: dict[str, str], source: str, target: str, translator: str | Path) -> dict[str, str]:
    texts = common.write_lines(work() / "source.txt", queries.values())
    lines = common.calque("translate", "--from", source, "--to", target, "--translator", translator, stdin=texts).stdout
    return dict(zip(queries, lines.splitlines(), strict=True))


def write_topics(name: str, queries: dict[str, str]) -> Path:
    return common.write_lines(work() / f"{name}.tsv", (f"{topic}\t{query}" for topic, query in queries.items()))


class Task:
    """A collection indexed by its text alone, with the topics that it has in French, and their judgements."""

    def __init__(self, data: Path, name: str, split: str) -> None:
        self.index = work() / f"{name}.index"
        rows = common.read_rows(data / "clir" / name / "docs.en.jsonl.gz")
        documents = common.write_rows(
            work() / f"{name}.jsonl", ({"id": row["id"], "text": row["text"]} for row in rows)
        )
        common.calque("search", "index", documents, "--lang", "en", "--fresh", "-o", self.index)
        self.queries = topics(data, name, "fr", split)
        self.french = write_topics(f"{name}.fr", self.queries)
        self.english = write_topics(f"{name}.en", topics(data, name, "en", split))
        judged = common.read_lines(data / "clir" / name / "qrels.txt")
        self.qrels = common.write_lines(
            work() / f"{name}.qrels", (line for line in judged if line.split()[0] in self.queries)
        )

    def mean_average_precision(self, queries: Path, *flags: str | int | Path) -> float:
        run = work() / "last.run"
        common.calque("search", "query", self.index, "--topics", queries, "-o", run, *flags)
        report = json.loads(common.calque("search", "eval", self.qrels, run, "--complete", "--json").stdout)
        return float(report["runs"][0]["measures"]["map"])


def corpus(data: Path, language: str, names: Sequence[str]) -> list[Path]:
    return [data / "comparable" / f"{name}.{language}.jsonl.gz" for name in names]


def sides(data: Path, names: dict[str, tuple[str, ...]], prefix: str = "--") -> Arguments:
    french, english = (corpus(data, language, names[language]) for language in ("fr", "en"))
    return repeated(f"{prefix}source", french) + repeated(f"{prefix}target", english)


def mine(data: Path, split: str, name: str, *flags: str | int | Path) -> Path:
    """Mine translations for the words of the French topics. The miner gets those as a list, and no judgements."""
    lexicon = work() / f"{name}.{split}.tsv"
    if not lexicon.exists():
        common.note(f"mining {lexicon.name}")
        queries = (query for collection in COLLECTIONS for query in topics(data, collection, "fr", split).values())
        words = sorted({word for query in queries for word in re.findall(r"[^\W\d_]{2,}", query.lower())})
        listed = common.write_lines(work() / "words.txt", words)
        common.calque("lexicon", "mine", *translating(data), "--words", listed, "-o", lexicon, *flags)
    return lexicon


def translating(data: Path) -> Arguments:
    return ["--from", "fr", "--to", "en", *repeated("--dict", dictionaries(data))]


def trained_translator(data: Path) -> Path:
    model = work() / "smt.fr-en"
    if not model.exists():
        common.note("training the translator")
        train, dev = (turned(next(data.glob(f"bitext/tatoeba.en-fr.{split}.tsv*"))) for split in ("train", "dev"))
        common.calque("smt", "train", train, "--from", "fr", "--to", "en", "--tune", dev, "-o", model)
    return model


def table3(data: Path, split: str) -> None:
    """The original corpus is French news and an English encyclopaedia, and the pool is Wikipedia."""
    original = sides(data, {"fr": ("wikinews",), "en": ("wikipedia-schools",)})
    pool = sides(data, {"fr": ("wikipedia",), "en": ("wikipedia",)}, "--pool-")
    lexicons = [mine(data, split, "original", *original, "--method", "standard")]
    for method in ("greedy", "cluster"):
        folder = work() / method
        if not folder.exists():
            common.note(f"improving the corpus by {method}")
            common.calque("corpus", "improve", *translating(data), *original, *pool, "--method", method, "-o", folder)
        improved: Arguments = ["--source", folder / "source.jsonl", "--target", folder / "target.jsonl"]
        lexicons.append(mine(data, split, method, *improved, "--method", "standard"))
    resources = repeated("--dict", dictionaries(data)[:2]) + repeated("--lexicon", lexicons)
    for name in COLLECTIONS:
        task = Task(data, name, split)
        judged: Arguments = ["--topics", task.french, "--monolingual", task.english, "--qrels", task.qrels]
        print(
            name,
            common.calque("study", "retrieval", task.index, "--from", "fr", *judged, *resources, "--markdown").stdout,
            sep="\n",
        )


def quality(data: Path, split: str, lexicon: Path, translator: Path) -> None:
    listed: Arguments = ["--from", "fr", *repeated("--dict", dictionaries(data))]
    mined: Arguments = [*listed, "--lexicon", lexicon]
    columns = []
    for name in COLLECTIONS:
        task = Task(data, name, split)
        english = write_topics("translated", translated(task.queries, "fr", "en", translator))
        systems: dict[str, tuple[Path, Arguments]] = {
            "English queries, BM25": (task.english, ["--model", "plain"]),
            "English queries, Indri": (task.english, ["--model", "indri"]),
            "English queries, default": (task.english, []),
            "dictionaries, Indri": (task.french, [*listed, "--model", "indri"]),
            "dictionaries, BM25": (task.french, [*listed, "--model", "plain"]),
            "dictionaries, default": (task.french, listed),
            "dictionaries and lexicon, default": (task.french, mined),
            "translate the query, then BM25": (english, ["--model", "plain"]),
            "translate the query, then default": (english, []),
            "dictionaries, lexicon and translator, default": (task.french, [*mined, "--translator", translator]),
        }
        scores = [task.mean_average_precision(queries, *flags) for queries, flags in systems.values()]
        columns.append([name, *(f"{score:.3f} ({score / scores[0]:.1%})" for score in scores)])
    header, *rows = zip(["MAP (share of the first row)", *systems], *columns, strict=True)
    common.print_table(header, rows)


def speed(data: Path, sizes: Sequence[int], count: int) -> None:
    timer, bleve = work() / "searchtimer", work() / "blevepeer"
    common.run(["go", "build", "-C", common.ROOT, "-o", timer, "./bench/searchtimer"])
    common.run(["go", "build", "-C", PEERS / "bleve", "-o", bleve, "."])
    tantivy: Arguments = [sys.executable, PEERS / "with_tantivy.py"]
    texts = [row["text"] for row in common.read_rows(data / "clir" / "multi30k" / "docs.en.jsonl.gz")]
    captions = [caption for text in texts for caption in text.splitlines()]
    french = common.evenly_spaced(list(topics(data, "multi30k", "fr", "test").values()), count)
    queries = common.write_lines(work() / "queries.txt", french)
    listed: Arguments = ["--from", "fr", *repeated("--dict", dictionaries(data))]
    rows: list[list[common.Cell]] = []
    for size in sizes:
        common.note(f"{size} documents")
        folder, dealer = common.work_folder("search", str(size)), random.Random(1)
        chosen = texts[:size] + ["\n".join(dealer.sample(captions, 4)) for _ in range(size - len(texts))]
        documents = common.write_rows(
            folder / "docs.jsonl", ({"id": f"d{n}", "text": text} for n, text in enumerate(chosen))
        )
        terms = common.write_lines(folder / "terms.txt", common.run([timer, "terms", documents]).stdout.splitlines())
        for name in ("calque", "bleve", "tantivy"):
            shutil.rmtree(folder / name, ignore_errors=True)
        indexing = {
            "calque": common.calque("search", "index", documents, "-o", folder / "calque").usage,
            "bleve": common.run([bleve, "index", terms, folder / "bleve"]).usage,
            "tantivy": common.run([*tantivy, "index", terms, folder / "tantivy"]).usage,
        }
        answers = common.calque("search", "query", folder / "calque", *listed, "--explain", "--json", stdin=queries)
        expanded = common.write_lines(folder / "expanded.jsonl", map(synonym_sets, answers.stdout.splitlines()))
        searches: list[tuple[str, str, Arguments]] = [
            ("calque", "calque", [timer, "query"]),
            ("tantivy", "tantivy", [*tantivy, "query"]),
            ("bleve, its disjunction", "bleve", [bleve, "disjunction"]),
            ("bleve, our scorer on its term readers", "bleve", [bleve, "readers"]),
        ]
        timings = [
            json.loads(common.run([*command, expanded, folder / index]).stdout) for _, index, command in searches
        ]
        if len({timing["hits"] for timing in timings}) != 1:
            sys.exit(f"the engines found different numbers of hits: {timings}")
        for (name, index, _), timing in zip(searches, timings, strict=True):
            each = [f"{1000 * timing[clock] / len(french):.3f}" for clock in ("wall", "cpu")]
            rows.append(
                [size, name, *each, timing["cpu"] / timings[0]["cpu"], indexing[index].wall, indexing[index].cpu]
            )
        cold = common.calque("search", "query", folder / "calque", *listed, french[0]).usage
        for name, usage, share in (
            ("whole queries with snippets, start included", answers.usage, len(french)),
            ("one query from a cold start", cold, 1),
        ):
            rows.append(
                [
                    size,
                    f"calque, {name}",
                    f"{1000 * usage.wall / share:.3f}",
                    f"{1000 * usage.cpu / share:.3f}",
                    None,
                    None,
                    None,
                ]
            )
    common.print_table(
        ["documents", "engine", "wall ms", "CPU ms", "CPU over Calque's", "indexing, wall s", "CPU s"], rows
    )
    common.note("Calque's indexing reads JSON, stems, and stores text and positions; the peers are given their terms.")


def synonym_sets(answer: str) -> str:
    """Return an explanation's sets without their phrases, for which the peers keep no positions."""
    sets = []
    for word in json.loads(answer)["words"]:
        terms = {
            synonym["terms"][0]: synonym["weight"] for synonym in word["translations"] if len(synonym["terms"]) == 1
        }
        if terms:
            sets.append({"weight": word["weight"], "terms": terms})
    return json.dumps(sets)


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("part", choices=["quality", "table3", "speed"])
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    parser.add_argument("--lexicon", type=Path, help="a mined French-to-English lexicon")
    parser.add_argument("--translator", type=Path, help="a French-to-English translator")
    parser.add_argument("--sizes", type=int, nargs="+", default=[31_000, 300_000], help="numbers of documents to time")
    parser.add_argument("--queries", type=int, default=200, help="how many queries to time")
    options = parser.parse_args()
    data = options.shared / "data"
    if options.part == "quality":
        searched = repeated("--target", [data / "clir" / name / "docs.en.jsonl.gz" for name in COLLECTIONS])
        lexicon = options.lexicon or mine(data, options.split, "mined", *sides(data, CORPUS), *searched, "--top", 5)
        quality(data, options.split, lexicon, options.translator or trained_translator(data))
    elif options.part == "table3":
        table3(data, options.split)
    else:
        speed(data, options.sizes, options.queries)


if __name__ == "__main__":
    main()
