"""Time expanded queries on a tantivy index: `index TERMS INDEX`, then `query QUERIES INDEX`.

The files are those of bleve/main.go. Tantivy gets its fastest setting: one segment without positions or stored
text, no count of matches, and queries built before the clock starts. The flat disjunction
is timed with and without the terms' weights, five times each, and the fastest times are printed.
"""

import json
import sys
import time
from pathlib import Path

import tantivy

TOP = 10
PASSES = 5


def main() -> None:
    mode, source, folder = sys.argv[1:]
    lines = Path(source).read_text(encoding="utf-8").splitlines()
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("text", tokenizer_name="whitespace", index_option="freq")
    schema = builder.build()
    Path(folder).mkdir(exist_ok=True)
    index = tantivy.Index(schema, path=folder)
    if mode == "index":
        writer = index.writer(heap_size=1_000_000_000, num_threads=1)
        for line in lines:
            writer.add_document(tantivy.Document(text=line))
        writer.commit()
        writer.wait_merging_threads()
        return

    def disjunction(line: str, boosted: bool) -> tantivy.Query:
        clauses = []
        for synonyms in json.loads(line):
            for term, weight in synonyms["terms"].items():
                clause = tantivy.Query.term_query(schema, "text", term, index_option="freq")
                clauses.append((tantivy.Occur.Should, tantivy.Query.boost_query(clause, weight) if boosted else clause))
        return tantivy.Query.boolean_query(clauses)

    searcher, timings = index.searcher(), []
    for boosted in (False, True) * PASSES:
        queries = [disjunction(line, boosted) for line in lines]
        wall, cpu = time.perf_counter(), time.process_time()
        hits = sum(len(searcher.search(query, TOP, count=False).hits) for query in queries)
        timings.append({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "hits": hits})
    print(json.dumps({key: min(timing[key] for timing in timings) for key in timings[0]}))


if __name__ == "__main__":
    main()
