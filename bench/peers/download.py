"""Fetch an encoder into the hub cache and print its folder: download MODEL."""

import sys

from huggingface_hub import snapshot_download

if __name__ == "__main__":
    files = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "vocab.txt"]
    print(snapshot_download(sys.argv[1], allow_patterns=files))
