"""Place spans on translations with SimAlign's itermax, over words embedded by multilingual BERT.

The library embeds one pair at a time, through every layer. Here the encoder stops at the layer that SimAlign reads,
runs in int8 on batches of one length, and skips the examples that have no span.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from simalign import SentenceAligner
from transformers import AutoModel, AutoTokenizer

from peers.place import Links, Pair, argument_parser, project

LAYER = 8
BATCH_SENTENCES = 64
PAIRS_IN_MEMORY = 1024

Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModel.from_pretrained(folder, num_hidden_layers=LAYER, add_pooling_layer=False).eval()
        int8 = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        torch.ao.quantization.quantize_dynamic(self._model, int8, inplace=True)

    def embed(self, sentences: list[list[str]]) -> list[Vectors]:
        """Return a unit vector for each word of each sentence, in the direction of the mean of its pieces."""
        pieces = self._tokenizer(sentences, is_split_into_words=True, truncation=True)
        by_length = sorted(range(len(sentences)), key=lambda index: len(pieces.input_ids[index]))
        sums = [np.zeros((len(words), self._model.config.hidden_size), np.float32) for words in sentences]
        for start in range(0, len(by_length), BATCH_SENTENCES):
            batch = by_length[start : start + BATCH_SENTENCES]
            padded = self._tokenizer.pad({"input_ids": [pieces.input_ids[i] for i in batch]}, return_tensors="pt")
            with torch.inference_mode():
                states = self._model(**padded).last_hidden_state.numpy()
            for index, state in zip(batch, states, strict=True):
                for position, word in enumerate(pieces.word_ids(index)):
                    if word is not None:
                        sums[index][word] += state[position]
        return [words / np.linalg.norm(words, axis=1, keepdims=True).clip(min=1e-9) for words in sums]


def align(pairs: list[Pair], wanted: list[int], encoder: Encoder) -> list[list[Links]]:
    """Return the itermax links, and then each source word's nearest target word."""
    link_sets = []
    for start in range(0, len(wanted), PAIRS_IN_MEMORY):
        vectors = encoder.embed([side for index in wanted[start : start + PAIRS_IN_MEMORY] for side in pairs[index]])
        for source, target in zip(vectors[::2], vectors[1::2], strict=True):
            similarity = (source @ target.T + 1) / 2
            itermax = {(i, j) for i, j in np.argwhere(SentenceAligner.iter_max(similarity)).tolist()}
            link_sets.append([itermax, set(enumerate(similarity.argmax(axis=1).tolist()))])
    return link_sets


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--encoder", required=True, help="the folder of a BERT model")
    arguments = parser.parse_args()
    project(arguments, lambda pairs, wanted: align(pairs, wanted, Encoder(arguments.encoder)))
