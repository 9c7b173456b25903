"""Translate with CTranslate2, set up for throughput.

Each core runs a worker of its own on batches of one source length, which is faster than sharing a batch between
cores. Utterances are first dressed as the sentences that the model was trained on, and undressed afterwards.
"""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import sentencepiece

BEAM = 4
BATCH_SENTENCES = 32
QUESTION = re.compile(
    r"\W*(who|whose|what|whats|when|where|which|why|how|is|are|am|was|were|does|did|has|can|could|will|would|should"
    r"|(do|have) (i|you|we|they))\b",
    re.IGNORECASE,
)


class Translator:
    def __init__(self, folder: Path, target: str) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._model = ctranslate2.Translator(str(folder), inter_threads=cores, intra_threads=1)
        self._source = sentencepiece.SentencePieceProcessor(str(folder / "source.spm"))
        self._target = sentencepiece.SentencePieceProcessor(str(folder / "target.spm"))
        prefix = json.loads((folder / "prefixes.json").read_text())[f"en-{target}"]
        self._prefix = self._source.encode(prefix, out_type=str)

    def sentences(self, texts: Sequence[str], beam: int = BEAM) -> list[str]:
        """Translate each distinct text once."""
        pieces = {text: self._source.encode(text, out_type=str) for text in dict.fromkeys(texts)}
        by_length = sorted(pieces, key=lambda text: -len(pieces[text]))
        pending = []
        for start in range(0, len(by_length), BATCH_SENTENCES):
            batch = [pieces[text] for text in by_length[start : start + BATCH_SENTENCES]]
            pending += self._model.translate_batch(
                [[*self._prefix, *sentence, "</s>"] for sentence in batch],
                beam_size=beam,
                max_decoding_length=2 * len(batch[0]) + 12,  # cuts short a model that loops
                disable_unk=True,
                asynchronous=True,
            )
        translations = {
            text: self._target.decode(result.result().hypotheses[0])
            for text, result in zip(by_length, pending, strict=True)
        }
        return [translations[text] for text in texts]

    def utterances(self, texts: Sequence[str]) -> list[str]:
        translations = self.sentences([dress(text) for text in texts])
        return [undress(translation, text) for translation, text in zip(translations, texts, strict=True)]


def dress(utterance: str) -> str:
    """Undo tokenisation, capitalise and punctuate."""
    text = re.sub(r" (?=[,.?!]|'(s|m|d|t|re|ve|ll)\b|n't\b)", "", utterance.strip())
    text = re.sub(r"\bi\b", "I", text)
    text = re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)
    if text.endswith((".", "?", "!")):
        return text
    return text + ("?" if QUESTION.match(text) else ".")


def undress(translation: str, utterance: str) -> str:
    """Take back the final punctuation and the capital that the utterance did not have."""
    if not utterance.endswith((".", "?", "!")):
        translation = translation.rstrip(".?! ")
    return translation.lower() if utterance.islower() else translation
