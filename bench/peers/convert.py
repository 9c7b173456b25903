"""Convert a T5 or Marian model for CTranslate2: convert MODEL PRECISION FOLDER.

The folder also gets source.spm and target.spm, so that translating needs no `transformers`, and prefixes.json,
which maps each pair that the model translates, such as "en-fr", to the text that asks for it.
"""

import json
import re
import shutil
import sys
from pathlib import Path

from ctranslate2.converters import TransformersConverter
from huggingface_hub import hf_hub_download


def convert(model: str, precision: str, folder: Path) -> None:
    def model_file(name: str) -> Path:
        return Path(model, name) if Path(model).is_dir() else Path(hf_hub_download(model, name))

    config = json.loads(model_file("config.json").read_text())
    if config["model_type"] == "t5":
        pieces = {"source.spm": "spiece.model", "target.spm": "spiece.model"}
        prefixes = {
            f"{pair[1]}-{pair[2]}": settings["prefix"]
            for task, settings in config.get("task_specific_params", {}).items()
            if (pair := re.fullmatch(r"translation_(\w+)_to_(\w+)", task))
        }
    else:
        pieces = {"source.spm": "source.spm", "target.spm": "target.spm"}
        tokenizer = json.loads(model_file("tokenizer_config.json").read_text())
        prefixes = {f"{tokenizer['source_lang']}-{tokenizer['target_lang']}": ""}

    partial = folder.with_name(folder.name + ".partial")
    TransformersConverter(model).convert(str(partial), quantization=precision, force=True)
    for name, original in pieces.items():
        shutil.copyfile(model_file(original), partial / name)
    (partial / "prefixes.json").write_text(json.dumps(prefixes))
    partial.rename(folder)


if __name__ == "__main__":
    convert(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
