"""Translate English to French with Calque and with CTranslate2 int8: same model, beam and cores.

Calque's time is that of its whole process. CTranslate2's covers loading the model, tokenising and translating,
but not starting Python or importing. The float model is CTranslate2 in float32, run once and cached.
"""

import argparse
import json
import sys
from collections.abc import Mapping
from pathlib import Path

import common
import peers

LANGUAGE = "fr"
CALQUE_FLAGS = {"calque": [], "calque-full-beam": ["--full-beam"]}
SYSTEMS = ["ctranslate2", *CALQUE_FLAGS]
CPU_SETTINGS: Mapping[str, Mapping[str, str]] = {
    "best": {},
    "avx2": {
        "CALQUE_KERNEL": "avx2",
        # CTranslate2's own kernels, and the two libraries that may multiply its matrices.
        "CT2_FORCE_CPU_ISA": "AVX2",
        "ONEDNN_MAX_CPU_ISA": "AVX2",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    },
}
START_UP_RUNS = 5


def read_sets(shared: Path, size: int) -> dict[str, list[list[str]]]:
    """Return each set's pairs of a source and its reference."""
    english, french = (common.read_rows(shared / f"data/nlu/massive/{tag}.test.jsonl.gz") for tag in ("en", LANGUAGE))
    references = {row["id"]: row["text"] for row in french}
    flores = common.read_lines(shared / f"data/bitext/flores.en-{LANGUAGE}.test.tsv.gz")
    return {
        "utterances": common.evenly_spaced([[row["text"], references[row["id"]]] for row in english], size),
        "flores": common.evenly_spaced([line.split("\t") for line in flores], max(size // 3, 1)),
    }


def chrf(references: Path, translations: Path) -> float:
    command = [sys.executable, "-m", "sacrebleu", str(references), "--metrics", "chrf", "--score-only", "--width", "2"]
    return float(common.run(command, stdin=translations).stdout)


def ctranslate2(options: argparse.Namespace, precision: str, source: Path, output: Path) -> common.Usage:
    model = peers.converted(options.model, precision)
    run = peers.peer("translate_lines", model, LANGUAGE, options.beam, source, output, env=CPU_SETTINGS[options.cpu])
    return common.Usage(**json.loads(run.stdout), peak_mb=run.usage.peak_mb)


def calque(options: argparse.Namespace, source: Path, *flags: str) -> common.Run:
    translator = peers.ready_for_calque(options.model, LANGUAGE)
    return common.calque(
        "translate", *translator, "--beam", options.beam, *flags, stdin=source, env=CPU_SETTINGS[options.cpu]
    )


def measure(options: argparse.Namespace, name: str, pairs: list[list[str]]) -> list[list[common.Cell]]:
    folder = common.work_folder("translate", peers.folder_name(options.model), f"{name}-{len(pairs)}")
    source = common.write_lines(folder / "source.txt", (pair[0] for pair in pairs))
    references = common.write_lines(folder / "references.txt", (pair[1] for pair in pairs))
    exact = folder / f"float32-beam{options.beam}-{common.content_hash(source)}.txt"
    if not exact.exists():
        common.note(f"translating {name} with the float model")
        ctranslate2(options, "float32", source, exact)
    float_chrf = chrf(references, exact)

    usages = {}
    for system in options.systems:
        common.note(f"translating {name} with {system}")
        if system in CALQUE_FLAGS:
            run = calque(options, source, *CALQUE_FLAGS[system])
            (folder / f"{system}.txt").write_text(run.stdout, encoding="utf-8")
            usages[system] = run.usage
        else:
            usages[system] = ctranslate2(options, "int8", source, folder / f"{system}.txt")
    peer = usages.get("ctranslate2")
    return [
        [
            f"{name} ({len(pairs)})",
            system,
            len(pairs) / usage.wall,
            f"{peer.wall / usage.wall:.2f}" if peer else None,
            f"{chrf(references, folder / f'{system}.txt'):.2f}",
            f"{float_chrf:.2f}",
            *common.usage_cells(usage),
        ]
        for system, usage in usages.items()
    ]


def main() -> None:
    parser = peers.argument_parser(__doc__)
    parser.add_argument("--limit", type=int, default=1000, metavar="N", help="N utterances and N/3 FLORES sentences")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--beam", type=int, default=4)
    parser.add_argument("--cpu", choices=CPU_SETTINGS, default="best", help="the instructions that both may use")
    options = parser.parse_args()
    if not peers.translates(options.model, LANGUAGE):
        parser.error(f"{options.model} does not translate en to {LANGUAGE}")

    sets = read_sets(options.shared, options.limit)
    common.print_table(
        ["set", "system", "sentences/s", "ratio", "chrF", "float chrF", *common.USAGE_HEADER],
        [row for name, pairs in sets.items() for row in measure(options, name, pairs)],
    )
    if "calque" in options.systems:
        one = common.write_lines(common.work_folder("translate") / "one.txt", [sets["utterances"][0][0]])
        times = sorted(calque(options, one).usage.wall for _ in range(START_UP_RUNS))
        print(f"Calque's first translation: {times[START_UP_RUNS // 2]:.2f} s (median of {START_UP_RUNS} processes)")


if __name__ == "__main__":
    main()
