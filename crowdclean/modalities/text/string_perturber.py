"""Perturbing texts for any model, by cutting words out of the strings."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from scipy import sparse
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.core.words import cut_words, find_words, split_words
from crowdclean.modalities.masking_perturber import MaskingPerturber
from crowdclean.modalities.perturber import KEPT, Changes
from crowdclean.models.classifier import Answers, Classifier

# The most that the model is given in one call, unless a single text is longer.
BATCH_CHARACTERS = 4_000_000
BATCH_TEXTS = 1000


class StringPerturber(MaskingPerturber):
    """Texts for a model that we cannot look into. Each copy is built as a string.

    This works for every model and is the slowest way. The words are those of our own tokeniser.
    """

    modality = "text"

    def __init__(self, model: Classifier, texts: list[str]) -> None:
        self.model = model
        self.texts = texts
        words_by_text = [sorted(set(split_words(text))) for text in texts]
        self.names = sorted(set(chain.from_iterable(words_by_text)))
        self.present = _mark_words(words_by_text, self.names)

        batch_size = _choose_batch_size(texts)
        answers = []
        for first in range(0, len(texts), batch_size):
            answers.append(model.answer(texts[first : first + batch_size]))
        self.answers = Answers.join(answers)

    @property
    @override
    def copies_are_costly(self) -> bool:
        return True

    @override
    def get_document(self, row: int) -> str:
        return self.texts[row]

    @override
    def make_copies(self, row: int, switches: Array, masks: Array) -> Iterator[list[str]]:
        # What stands between the words is wired to one more switch, which is always on.
        n_switches, n_copies = masks.shape
        is_on = np.vstack([masks, np.ones(n_copies)]).T.astype(bool)
        pieces, piece_switches = self._cut_into_pieces(row, switches, always_on=n_switches)

        batch_size = _choose_batch_size([self.texts[row]])
        for first in range(0, n_copies, batch_size):
            copies = []
            for is_on_in_copy in is_on[first : first + batch_size]:
                kept_pieces = pieces[is_on_in_copy[piece_switches]]
                copies.append("".join(kept_pieces.tolist()))
            yield copies

    def _cut_into_pieces(self, row: int, switches: Array, *, always_on: int) -> tuple[Array, Array]:
        """Return the text's words and the stretches between them, and the switch of each."""
        text = self.texts[row]
        words = [self.names[feature] for feature in self.list_features(row)]
        switch_of_word = dict(zip(words, switches, strict=True))

        pieces = []
        position = 0
        for start, end, word in find_words(text):
            if position < start:
                pieces.append((text[position:start], always_on))
            # A word between two spaces takes one with it, which halves the pieces to join.
            if text[start - 1 : start] == " " and text[end : end + 1] == " ":
                end += 1
            pieces.append((text[start:end], switch_of_word[word]))
            position = end
        pieces.append((text[position:], always_on))

        strings, piece_switches = zip(*pieces, strict=True)
        return np.array(strings, dtype=object), np.array(piece_switches)


def write_copies(texts: Sequence[str], names: Sequence[str], changes: Changes) -> list[str]:
    """Return each copy as its text with the changed words cut out."""
    copies = []
    for row, features, stand_ins in zip(*changes, strict=True):
        words = {names[feature] for feature in features[stand_ins != KEPT]}
        copies += cut_words([texts[row]], words)
    return copies


def _mark_words(words_by_text: list[list[str]], names: Sequence[str]) -> sparse.csr_matrix:
    """Return texts by names, with a 1 wherever a text has the word."""
    position = {word: number for number, word in enumerate(names)}
    columns = [position[word] for word in chain.from_iterable(words_by_text)]
    row_starts = np.cumsum([0, *map(len, words_by_text)])
    shape = (len(words_by_text), len(names))
    return sparse.csr_matrix((np.ones(len(columns)), columns, row_starts), shape=shape)


def _choose_batch_size(texts: Sequence[str]) -> int:
    longest = max(1, *map(len, texts))
    n_fitting = max(1, BATCH_CHARACTERS // longest)
    return min(BATCH_TEXTS, n_fitting)
