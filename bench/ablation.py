"""Port the English side of parallel sets with parts of the default method switched off, and compare each example's
first row with the human translation: by span F1 (tools/score.py), by nested F1, and by chrF.

This needs no learner, so it is quick and has little noise. It cannot see what further rows bring: for that, run
port.py with calque-single.
"""

import sacrebleu

import common
import peers

SETS = ["massive", "mtop"]
PARTS = ["dressing", "copying", "aligner", "repair"]
SETTINGS = [
    [],
    *(["--without", part] for part in PARTS),
    ["--fast"],
    *(["--method", "vote", "--transfer", transfer] for transfer in ("verbatim", "cascade", "search")),
    ["--method", "translate"],
]


def main() -> None:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--language", default="fr")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    options = parser.parse_args()
    translator, folder = peers.ready_for_calque(options.model, options.language), common.work_folder("ablation")
    table = []
    for name in options.sets:
        data = options.shared / "data/nlu" / name
        source, gold = (data / f"{tag}.{options.split}.jsonl.gz" for tag in ("en", options.language))
        references = {row["id"]: row["text"].lower() for row in common.read_rows(gold)}
        for flags in SETTINGS:
            common.note(f"porting {name} with {flags}")
            first = common.first_rows(source, *translator, *flags)
            scores = common.score(options.shared, gold, common.write_rows(folder / "first.jsonl", first.values()))
            texts = [first[key]["text"].lower() if key in first else "" for key in references]
            chrf = sacrebleu.corpus_chrf(texts, [list(references.values())]).score
            kept = 100 * len(first) / len(common.read_lines(source))
            table.append([name, " ".join(flags) or "default", scores["f1"], scores["f1_nested"], chrf, kept])
    common.print_table(["set", "flags", "span F1", "nested F1", "chrF", "kept %"], table)


if __name__ == "__main__":
    main()
