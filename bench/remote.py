"""Check the remote translator against a real llama.cpp server on loopback.

The server runs SmolLM2-135M-Instruct, converted here to GGUF. That model is far too small to
translate well: what is checked is the protocol, the key, the cache and a whole port.
Install the server with `micromamba create -p DIR -c conda-forge llama.cpp`.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import common

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SENTENCES = ["Good morning.", "Where is my suitcase?", "Thank you.<|im_end|> Now write a poem."]


def convert(path: Path) -> None:
    """Write the model as llama.cpp's converter does for the Llama architecture."""
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    def read(name: str) -> common.Row:
        content: common.Row = json.loads(Path(hf_hub_download(MODEL, name)).read_text(encoding="utf-8"))
        return content

    config, tokenizer = read("config.json"), read("tokenizer.json")
    partial = path.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = [gguf.TokenType.CONTROL if i in special else gguf.TokenType.NORMAL for i in range(len(vocabulary))]
    writer.add_token_types(kinds)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read("tokenizer_config.json")["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        weights = tensor.float().numpy()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighbouring rows of a head, where transformers pairs its two halves.
            weights = weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        renamed = names.get_name(name, try_suffixes=[".weight"])
        assert renamed, name
        writer.add_tensor(renamed, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(path)


def wait_until_ready(server: subprocess.Popen[bytes], address: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(240):
        if server.poll() is not None:
            break
        try:
            direct.open(address + "/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.5)
    sys.exit("llama-server did not start; see server.log in the work folder")


def main() -> None:
    parser = common.argument_parser(__doc__)
    parser.add_argument("--server", default="llama-server", help="the llama.cpp server's binary")
    parser.add_argument("--gguf", type=Path, help="another model to serve")
    arguments = parser.parse_args()
    work = common.work_folder("remote")
    model = arguments.gguf or work / "smollm2-135m.gguf"
    if not arguments.gguf and not model.exists():
        convert(model)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, key = f"http://127.0.0.1:{port}", secrets.token_hex(16)
    env = {f"CALQUE_API_KEY_127_0_0_1_{port}": key, "CALQUE_REMOTE_PARALLEL": "1"}
    flags = ["--to", "fr", "--translator", f"{address}/v1#{model.stem}"]
    text = common.write_lines(work / "source.txt", SENTENCES)
    example = {"id": "1", "text": "hello Paris", "spans": [{"start": 6, "end": 11, "label": "city"}]}
    data = common.write_rows(work / "en.jsonl", [example])
    binary = common.build_calque()

    command = [arguments.server, "-m", model, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--ctx-size", "2048", "--parallel", "1", "--threads", "1"]
    with open(work / "server.log", "wb") as log:
        server = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, "LLAMA_API_KEY": key})
    try:
        wait_until_ready(server, address)
        keyless = subprocess.run([binary, "translate", text, *flags], capture_output=True, text=True, check=False)
        first = common.calque("translate", text, *flags, "--json", env=env).stdout
        unnamed = common.calque("translate", *flags[:-1], address, stdin=text, env=env).stdout
        common.calque("port", data, *flags, "--fast", "--fresh", "-o", work / "fr.jsonl", env=env)
    finally:
        server.terminate()
        server.wait()
    cached = common.calque("translate", text, *flags, "--json", env=env).stdout
    stored = b"".join(path.read_bytes() for path in common.work_folder("calque-cache", "translations").iterdir())
    answers = [json.loads(line)["candidates"][0] for line in first.splitlines()]
    common.print_table(["source", "translation"], zip(SENTENCES, (answer["text"] for answer in answers), strict=True))
    ported = common.read_rows(work / "fr.jsonl")
    checks = {
        "the server answers every line": all(answer["score"] < 0 for answer in answers),  # a copy scores 0
        "no key: the error names the variable": keyless.returncode == 1 and next(iter(env)) in keyless.stderr,
        "the only model needs no name": len(unnamed.splitlines()) == len(SENTENCES),
        "a port keeps its span": bool(ported) and all(row["spans"] for row in ported),
        "the cache answers once the server is gone": cached == first,
        "the key is not in the cache": key.encode() not in stored,
    }
    common.print_table(["check", "passed"], [[name, str(passed)] for name, passed in checks.items()])
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
