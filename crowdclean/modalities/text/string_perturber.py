"""Any model of text, questioned with strings."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from crowdclean.core.values import Array
from crowdclean.core.words import find_words, split_words
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.classifier import Classifier

BATCH_CHARACTERS = 4_000_000
BATCH_TEXTS = 1000


class StringPerturber(Perturber):
    """The general path: dropped words are cut from the text, and the model is asked in bounded batches."""

    modality = "text"

    def __init__(self, model: Classifier, texts: list[str]) -> None:
        self.model, self.texts = model, texts
        words = [sorted(set(split_words(text))) for text in texts]
        self.names = sorted({word for each in words for word in each})
        position = {word: number for number, word in enumerate(self.names)}
        indices = [position[word] for each in words for word in each]
        starts = np.cumsum([0, *map(len, words)])
        self.present = sparse.csr_matrix(
            (np.ones(len(indices)), indices, starts), shape=(len(texts), len(self.names))
        )
        step = _batch_size(texts)
        self.probabilities = np.vstack(
            [model(texts[start : start + step]) for start in range(0, len(texts), step)]
        )

    def get_document(self, row: int) -> str:
        return self.texts[row]

    def probe(self, row: int, switches: Array, masks: Array) -> Array:
        pieces, piece_switches = self._cut(row, switches, always_on=len(masks))
        on = np.vstack([masks, np.ones(masks.shape[1])]).T.astype(bool)
        step = _batch_size([self.texts[row]])
        batches = (on[start : start + step] for start in range(0, len(on), step))
        return np.vstack(
            [
                self.model(["".join(pieces[each[piece_switches]].tolist()) for each in batch])
                for batch in batches
            ]
        )

    def _cut(self, row: int, switches: Array, *, always_on: int) -> tuple[Array, Array]:
        """The text as words and the stretches between them, each with the switch that keeps it."""
        text, position = self.texts[row], 0
        switch_of = dict(
            zip((self.names[word] for word in self.list_features(row)), switches, strict=True)
        )
        pieces: list[tuple[str, int]] = []
        for span in find_words(text):
            # A word between spaces takes one with it, which halves the pieces to join.
            end = span.end + (
                text[span.end : span.end + 1] == " " == text[span.start - 1 : span.start]
            )
            pieces += [(text[position : span.start], always_on)] * (position < span.start)
            pieces.append((text[span.start : end], switch_of[span.word]))
            position = end
        strings, numbers = zip(*pieces, (text[position:], always_on), strict=True)
        return np.array(strings, dtype=object), np.array(numbers)


def _batch_size(texts: Sequence[str]) -> int:
    return max(1, min(BATCH_TEXTS, BATCH_CHARACTERS // max(1, *map(len, texts))))
