"""Counting one vocabulary in many small batches of texts, as a served model does."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.values import Array
from crowdclean.core.words import LONGEST_WORD, split_roughly, split_words
from crowdclean.modalities.text import counting
from crowdclean.modalities.text.terms import list_words

# Returns a text's words, perhaps among pieces that are no words.
_Splitter = Callable[[str], list[str]]

_SKIPPED = 0  # The number of such a piece. The words on either side of it are neighbours.
_TOO_SHORT = [chr(code) for code in range(128)]
_LARGEST_KEY = np.iinfo(np.int64).max


def make_term_counter(counter: CountVectorizer) -> Callable[[Sequence[str]], Any]:
    """Return a function that gives what `count_terms` does. It is slow to make and quick to run."""
    split = _find_splitter(counter)
    words = list_words(counter.vocabulary_) if split else []
    keys_fit = (len(words) + 2) ** counter.ngram_range[1] <= _LARGEST_KEY
    if split and keys_fit:
        return _NumberedCounter(counter, split, words).count
    return partial(counting.count_terms, counter)


def make_text_counter(counter: CountVectorizer) -> Callable[[str], tuple[Array, Array]]:
    """Return a function from one text to the columns of its terms, unsorted, and their counts."""
    columns = dict(counter.vocabulary_)
    list_terms = counter.build_analyzer()
    if counter.ngram_range == (1, 1) and (split := _find_splitter(counter)):
        list_terms = split
        for piece in _list_skipped(counter):
            columns.pop(piece, None)

    def count(text: str) -> tuple[Array, Array]:
        uses = Counter(list_terms(text))
        found = np.fromiter(map(columns.get, uses, repeat(-1)), np.int64, len(uses))
        counts = np.fromiter(repeat(1) if counter.binary else uses.values(), np.int64, len(uses))
        is_known = found >= 0
        return found[is_known], counts[is_known]

    return count


class _NumberedCounter:
    """Counts n-grams without writing them out, which is what takes scikit-learn longest.

    Each word has a number. A term's key is the number whose digits are those of its words.
    """

    def __init__(self, counter: CountVectorizer, split: _Splitter, words: list[str]) -> None:
        self._counter = counter
        self._split = split
        self._numbers = {word: number for number, word in enumerate(words, start=1)}
        self._unknown = len(words) + 1
        self._base = len(words) + 2
        self._keys = pd.Index(list(map(self._make_key, counting.list_terms(counter))))
        self._word_columns = self._keys.get_indexer(np.arange(self._base))
        self._numbers.update(dict.fromkeys(_list_skipped(counter), _SKIPPED))

    def count(self, texts: Sequence[str]) -> Any:
        """Return the counts of at least one text: sparse, texts by terms, with sorted rows."""
        numbers_by_text = list(map(self._number_words, texts))
        numbers = np.concatenate(numbers_by_text)
        rows = np.arange(len(texts)).repeat(list(map(len, numbers_by_text)))
        if self._counter.ngram_range == (1, 1):
            columns = self._word_columns[numbers]
        else:
            is_word = numbers != _SKIPPED
            rows, keys = self._list_ngrams(rows[is_word], numbers[is_word])
            columns = self._keys.get_indexer(keys)
        return counting.tally(self._counter, len(texts), rows, columns)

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


def _list_skipped(counter: CountVectorizer) -> list[str]:
    return [*_TOO_SHORT, *(counter.get_stop_words() or ())]


def _find_splitter(counter: CountVectorizer) -> _Splitter | None:
    if counting.splits_by_default(counter):
        return counting.split_by_default
    if not _splits_as_we_do(counter):
        return None
    return split_roughly if counter.ngram_range[1] == 1 else _split_without_long_pieces


def _splits_as_we_do(counter: CountVectorizer) -> bool:
    """Return whether this is the counter of a study's own bag of words."""
    options = (counter.analyzer, counter.preprocessor, counter.strip_accents, counter.lowercase)
    is_plain = type(counter) is CountVectorizer and options == ("word", None, None, False)
    return is_plain and counter.tokenizer is split_words


def _split_without_long_pieces(text: str) -> list[str]:
    """A piece that is too long for a word would come between the words of an n-gram."""
    pieces = split_roughly(text)
    if max(map(len, pieces), default=0) > LONGEST_WORD:
        return split_words(text)
    return pieces
