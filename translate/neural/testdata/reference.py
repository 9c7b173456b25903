"""Record what `transformers` computes, for the Go translator's tests to compare with.

`reference.py OUTDIR` creates three small random models in OUTDIR, in the hub's layouts, and
`reference.py OUTDIR --model NAME` uses a real one. Each model gets OUTDIR/<name>.json:

    model    its folder, or its name on the hub
    cases    source, source_ids   the text as a user gives it; the ids also hold T5's task prefix
             target, target_ids   a translation to force; both lists of ids end with eos
             logits               [step][id] while forcing it, for the first 400 ids
             cross_attention      [layer][head][step][source position] while forcing it
             beams                ids, text and score, best first; the ids lack the start token,
                                  and end with eos unless the beam ran into the length limit
"""

import argparse
import io
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sentencepiece
import torch
import transformers

PAIRS = [
    ("Show me the flights from Boston to Denver.", "Montrez-moi les vols de Boston à Denver."),
    ("wake me up at 7:30 tomorrow", "réveille-moi à 7 h 30 demain"),
    ("Hello", "Bonjour"),
    ("What is the  cheapest ﬁrst-class fare, please?", "Quel est le tarif le moins cher en première classe ?"),
    ("Play “Déjà vu” in the kitchen, then send 20 € to 東京", "Joue « Déjà vu » dans la cuisine, puis envoie 20 €"),
    (
        "I'd like to cancel the booking that I made last week, because my meeting in London has moved to Friday.",
        "Je voudrais annuler la réservation faite la semaine dernière, car ma réunion à Londres aura lieu vendredi.",
    ),
]
# The tokenizers also learn from these, and not from the pair in which the unknown characters are.
TRAINING_PAIRS = PAIRS[:4] + PAIRS[5:]
TRAINING_PAIRS += [
    ("Will it rain in the morning or in the evening?", "Va-t-il pleuvoir le matin ou le soir ?"),
    ("Add milk and six eggs to my shopping list.", "Ajoute du lait et six œufs à ma liste de courses."),
    ("Turn the lights off and play some quiet jazz.", "Éteins les lumières et joue du jazz calme."),
    ("How much money is there in my savings account?", "Combien d'argent y a-t-il sur mon compte d'épargne ?"),
]
ENGLISH, FRENCH = (list(side) for side in zip(*TRAINING_PAIRS, strict=True))
T5_TASK = "translation_en_to_fr"
LOGITS_KEPT = 400
BEAMS = 4
MAX_NEW_TOKENS = 40


def train_pieces(path: Path, sentences: list[str], **special_ids: Any) -> list[str]:
    """Write a unigram model, and return its pieces."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences),
        model_writer=model,
        vocab_size=200,
        hard_vocab_limit=False,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
        **special_ids,
    )
    path.write_bytes(model.getvalue())
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [processor.id_to_piece(i) for i in range(processor.get_piece_size())]


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


def randomize(model: Any, last_norm: Any) -> None:
    """Give every weight a value that matters, so that leaving any one out changes the logits."""
    for name, weights in model.named_parameters():
        if "embed_positions" in name:
            continue
        if weights.dim() == 1:
            weights.normal_(0 if name.endswith("bias") else 1, 0.1)
        elif "relative_attention_bias" in name:
            weights.normal_(0, 1)
        else:
            weights.normal_(0, weights.shape[1] ** -0.5)
        if name.endswith("q_proj.weight"):
            weights *= 2  # sharper attention
        if name.endswith(".q.weight"):
            weights *= 2 / model.config.d_kv**0.5  # T5 leaves this division to its weights
    # The size makes distributions peaked. The signs keep tied embeddings from repeating the last token.
    last_norm.weight *= 4 * (2 * torch.randint(2, last_norm.weight.shape) - 1)


def balance(model: Any, add_bias: Callable[[torch.Tensor], object]) -> None:
    """Bias the logits so that no id is always ahead, then favour eos until beams average half the limit."""
    add_bias(-random_forward(model).logits.mean((0, 1)))
    eos = model.config.eos_token_id
    sources = torch.randint(model.config.vocab_size, (6, 16))
    while (generate(model, sources).beam_indices >= 0).sum(1).float().mean() > MAX_NEW_TOKENS / 2:
        add_bias(0.5 * (torch.arange(model.config.vocab_size) == eos))


def random_forward(model: Any) -> Any:
    source, target = torch.randint(model.config.vocab_size, (2, 32, 16))
    return model.eval()(input_ids=source, decoder_input_ids=target, output_hidden_states=True)


def create_marian(folder: Path, first_tokens: list[str], width: int, heads: int, ffn: int, activation: str) -> Any:
    """Write the tokenizer's files, and return a model for them."""
    folder.mkdir(parents=True, exist_ok=True)
    learnt = {*train_pieces(folder / "source.spm", ENGLISH), *train_pieces(folder / "target.spm", FRENCH)}
    pieces = sorted(learnt - {"<unk>", "<s>", "</s>"})
    random.Random(width).shuffle(pieces)
    vocabulary = {token: i for i, token in enumerate([*first_tokens, *pieces, "<pad>"])}
    write_json(folder / "vocab.json", vocabulary)
    write_json(folder / "tokenizer_config.json", {"source_lang": "en", "target_lang": "fr"})
    pad = vocabulary["<pad>"]
    settings: dict[str, Any] = {
        "vocab_size": len(vocabulary),
        "d_model": width,
        "activation_function": activation,
        "scale_embedding": True,
        "max_position_embeddings": 512,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
        "eos_token_id": vocabulary["</s>"],
        "forced_eos_token_id": None,
    }
    for side in ("encoder", "decoder"):
        settings |= {f"{side}_layers": 2, f"{side}_attention_heads": heads, f"{side}_ffn_dim": ffn}
    model: Any = transformers.MarianMTModel(transformers.MarianConfig(**settings))
    randomize(model, model.model.decoder.layers[-1].final_layer_norm)
    model.model.shared.weight[pad] = 0  # as in models converted from Marian
    balance(model, model.final_logits_bias.add_)
    return model


def create_swish_marian(folder: Path) -> None:
    create_marian(folder, ["</s>", "<unk>"], 64, 4, 128, "swish").save_pretrained(folder)


def create_relu_marian(folder: Path) -> None:
    model = create_marian(folder, ["<unk>", ">>deu<<", ">>fra<<", "</s>", ">>spa<<"], 48, 3, 80, "relu").half()
    model.config.architectures = [type(model).__name__]
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


def create_gated_t5(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    prefix = "translate English to French: "
    pieces = train_pieces(folder / "spiece.model", [prefix, *ENGLISH, *FRENCH], pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    write_json(folder / "tokenizer_config.json", {"extra_ids": 0})
    settings: dict[str, Any] = {
        "vocab_size": len(pieces),
        "d_model": 64,
        "d_kv": 16,
        "num_heads": 3,  # as in flan-t5-small, the heads together are narrower than the model
        "d_ff": 96,
        "num_layers": 3,
        "num_decoder_layers": 2,
        "feed_forward_proj": "gated-gelu",
        "tie_word_embeddings": False,
        "decoder_start_token_id": 0,
        "task_specific_params": {T5_TASK: {"prefix": prefix}},
    }
    model: Any = transformers.T5ForConditionalGeneration(transformers.T5Config(**settings))
    model.lm_head.weight = torch.nn.Parameter(torch.empty_like(model.lm_head.weight))
    randomize(model, model.decoder.final_layer_norm)
    model.shared.weight *= 8
    # T5 has no bias, so it goes into the output weights, along the decoder's mean state.
    mean_state = random_forward(model).decoder_hidden_states[-1].mean((0, 1))
    balance(model, lambda bias: model.lm_head.weight.addr_(bias, mean_state / mean_state.dot(mean_state)))
    model.save_pretrained(folder)
    # The library writes this flag in its own way; the hub's flan models have it as set above.
    saved = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    saved.pop("scale_decoder_outputs", None)
    write_json(folder / "config.json", saved | {"tie_word_embeddings": False})


def rounded(values: torch.Tensor) -> Any:
    return values.double().round(decimals=6).tolist()


def generate(model: Any, sources: torch.Tensor) -> Any:
    config = model.config
    # Replacing the model's own settings keeps out its forced eos and its renormalising.
    own_settings = model.generation_config
    model.generation_config = transformers.GenerationConfig(
        num_beams=BEAMS,
        num_return_sequences=BEAMS,
        length_penalty=1.0,
        early_stopping=True,
        max_new_tokens=MAX_NEW_TOKENS,
        bad_words_ids=[[config.pad_token_id]] if config.model_type == "marian" else None,
        decoder_start_token_id=config.decoder_start_token_id,
        eos_token_id=config.eos_token_id,
        pad_token_id=config.pad_token_id,
        return_dict_in_generate=True,
        output_scores=True,
    )
    found = model.generate(sources, attention_mask=torch.ones_like(sources))
    model.generation_config = own_settings
    return found


def search(model: Any, tokenizer: Any, source_ids: list[int]) -> list[dict[str, Any]]:
    found = generate(model, torch.tensor([source_ids]))
    eos = model.config.eos_token_id
    beams = []
    for ids, score in zip(found.sequences[:, 1:].tolist(), found.sequences_scores.tolist(), strict=True):
        if eos in ids:
            ids = ids[: ids.index(eos) + 1]
        text = tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        beams.append({"ids": ids, "text": text, "score": score})
    return beams


def record(name: str, path: Path) -> None:
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32, attn_implementation="eager")
    prefix = ""
    if model.config.model_type == "t5":
        prefix = model.config.task_specific_params[T5_TASK]["prefix"]
    elif ">>fra<<" in tokenizer.supported_language_codes:
        prefix = ">>fra<< "
    cases = []
    for source, target in PAIRS:
        source_ids = tokenizer(prefix + source).input_ids
        target_ids = tokenizer(text_target=target).input_ids
        forced = model(
            input_ids=torch.tensor([source_ids]),
            decoder_input_ids=torch.tensor([[model.config.decoder_start_token_id, *target_ids[:-1]]]),
            output_attentions=True,
        )
        cases.append(
            {
                "source": source,
                "source_ids": source_ids,
                "target": target,
                "target_ids": target_ids,
                "logits": rounded(forced.logits[0, :, :LOGITS_KEPT]),
                "cross_attention": rounded(torch.cat(forced.cross_attentions)),
                "beams": search(model, tokenizer, source_ids),
            }
        )
    write_json(path, {"model": name, "cases": cases})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("outdir", type=Path)
    parser.add_argument("--model", help="a real model to record, instead of the small random ones")
    arguments = parser.parse_args()
    outdir = arguments.outdir.resolve()
    outdir.mkdir(parents=True, exist_ok=True)
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    transformers.logging.disable_progress_bar()
    if arguments.model:
        record(arguments.model, outdir / f"{Path(arguments.model).name}.json")
        return
    creators = {"marian-swish": create_swish_marian, "marian-relu": create_relu_marian, "t5-gated": create_gated_t5}
    for name, create in creators.items():
        torch.manual_seed(1)
        create(outdir / name)
        record(str(outdir / name), outdir / f"{name}.json")


if __name__ == "__main__":
    main()
