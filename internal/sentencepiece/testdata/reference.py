"""Encode texts with the `sentencepiece` package, under a real model and small ones with other settings.

`reference.py OUTDIR HUB_MODEL` reads a JSON list of texts, writes OUTDIR/<name>.model for each model,
and prints {name: [one line for each text]}. A line is "ID:START:END:PIECE " for each piece.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import huggingface_hub
import sentencepiece

VARIANTS: dict[str, dict[str, Any]] = {
    "bytes": {"byte_fallback": True, "normalization_rule_name": "nmt_nfkc_cf"},
    "symbols": {"user_defined_symbols": ["<sep>", "ﬁ", "the", "th", "e.", "a b"], "control_symbols": ["<cls>"]},
    "verbatim": {"normalization_rule_name": "identity", "add_dummy_prefix": False, "remove_extra_whitespaces": False},
    "suffix": {"treat_whitespace_as_suffix": True},
}


def encode(model: Path, texts: list[str]) -> list[str]:
    processor = sentencepiece.SentencePieceProcessor(model_file=str(model))
    lines = []
    for text in texts:
        found = processor.encode(text, return_type="proto").pieces
        assert [p.piece for p in found] == processor.encode_as_pieces(text)
        lines.append("".join(f"{p.id}:{p.begin}:{p.end}:{p.piece} " for p in found))
    return lines


def main() -> None:
    outdir, texts = Path(sys.argv[1]), json.load(sys.stdin.buffer)
    shutil.copy(huggingface_hub.hf_hub_download(sys.argv[2], "spiece.model"), outdir / "real.model")
    for name, settings in VARIANTS.items():
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts[:600]),
            model_prefix=str(outdir / name),
            vocab_size=1500,
            hard_vocab_limit=False,
            character_coverage=0.99,
            num_threads=1,
            minloglevel=2,
            **settings,
        )
    json.dump({model.stem: encode(model, texts) for model in outdir.glob("*.model")}, sys.stdout)


if __name__ == "__main__":
    main()
