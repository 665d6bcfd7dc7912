"""Counting one vocabulary of n-grams in many small batches of texts, as a served model does."""

from collections.abc import Iterable
from itertools import repeat

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.modalities.text.counting import TermCounter, join_texts, list_terms
from crowdclean.modalities.text.splitting import Splitter, find_splitter, list_skipped
from crowdclean.modalities.text.terms import list_words

_SKIPPED = 0  # The number of a piece that is no word. The words on either side are neighbours.
_LARGEST_KEY = np.iinfo(np.int64).max


def prepare_counter(counter: CountVectorizer) -> TermCounter:
    """Return the quickest counter of these terms. With n-grams, it is slow to make."""
    split = find_splitter(counter)
    longest = counter.ngram_range[1]
    if split is None or longest == 1:
        return TermCounter(counter)
    words = list_words(counter.vocabulary_)
    if (len(words) + 2) ** longest > _LARGEST_KEY:
        return TermCounter(counter)
    return _NgramCounter(counter, split, words)


class _NgramCounter(TermCounter):
    """Finds n-grams without writing them out, which is what takes scikit-learn longest.

    Each word has a number. A term's key is the number whose digits are those of its words.
    """

    def __init__(self, counter: CountVectorizer, split: Splitter, words: list[str]) -> None:
        super().__init__(counter)
        self._split = split
        self._numbers = {word: number for number, word in enumerate(words, start=1)}
        self._unknown = len(words) + 1
        self._base = len(words) + 2
        self._keys = pd.Index(list(map(self._make_key, list_terms(counter))))
        self._numbers.update(dict.fromkeys(list_skipped(counter), _SKIPPED))

    @override
    def _find_terms(self, texts: Iterable[str]) -> tuple[Array, Array]:
        rows, numbers = join_texts(list(map(self._number_words, texts)))
        is_word = numbers != _SKIPPED
        rows, keys = self._list_ngrams(rows[is_word], numbers[is_word])
        return rows, self._keys.get_indexer(keys)

    def _make_key(self, term: str) -> int:
        key = 0
        for word in term.split(" "):
            key = key * self._base + self._numbers[word]
        return key

    def _number_words(self, text: str) -> Array:
        pieces = self._split(text)
        pieces.append("no word")  # So that no known n-gram reaches into the next text.
        numbers = map(self._numbers.get, pieces, repeat(self._unknown))
        return np.fromiter(numbers, np.int64, len(pieces))

    def _list_ngrams(self, rows: Array, numbers: Array) -> tuple[Array, Array]:
        """Return the text and the key of every n-gram of the lengths that the counter takes."""
        shortest, longest = self._counter.ngram_range
        keys_by_length = [numbers]
        for n_words in range(1, longest):
            keys_by_length.append(keys_by_length[-1][:-1] * self._base + numbers[n_words:])
        taken = keys_by_length[shortest - 1 :]
        return np.concatenate([rows[: len(keys)] for keys in taken]), np.concatenate(taken)
