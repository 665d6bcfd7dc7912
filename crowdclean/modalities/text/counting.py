"""Counting a known vocabulary in texts, as `CountVectorizer.transform` does, only quicker."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.values import Array
from crowdclean.modalities.text.splitting import find_splitter, list_skipped
from crowdclean.modalities.text.terms import SparseRows

_UNKNOWN = -1  # The column of a term that the vocabulary lacks.
_NO_NUMBERS = np.array([], dtype=np.int64)

# For each counter, the vocabulary that was last listed, and its terms. A refit makes a new one.
_LISTED: WeakKeyDictionary[CountVectorizer, tuple[object, tuple[str, ...]]] = WeakKeyDictionary()


def list_terms(counter: CountVectorizer) -> tuple[str, ...]:
    """Return a fitted counter's terms in the order of their columns.

    That takes longer than explaining a document, so it is done once for a vocabulary.
    """
    vocabulary = counter.vocabulary_
    terms: tuple[str, ...]
    listed, terms = _LISTED.get(counter, (None, ()))
    if len(terms) != len(vocabulary) or listed is not vocabulary:
        by_column = np.empty(len(vocabulary), dtype=object)
        by_column[list(vocabulary.values())] = list(vocabulary)
        terms = tuple(by_column.tolist())
        _LISTED[counter] = (vocabulary, terms)
    return terms


def count_terms(counter: CountVectorizer, texts: Iterable[Any]) -> Any:
    """Return the counts of a fitted counter's terms: sparse, texts by terms, with sorted rows."""
    texts = list(texts)
    counts = TermCounter(counter).count(texts)
    return sparse.csr_matrix(counts, (len(texts), len(counter.vocabulary_)), counter.dtype)


class TermCounter:
    """Counts a fitted counter's terms by looking each one up in its vocabulary."""

    def __init__(self, counter: CountVectorizer) -> None:
        self._counter = counter
        self._analyse = _build_analyser(counter)

    def count(self, texts: Sequence[Any]) -> SparseRows:
        """Return the counts, texts by terms, with sorted rows."""
        rows, columns = self._find_terms(texts)

        # With the matrix's cells numbered row by row, one call counts the terms of all texts.
        n_terms = len(self._counter.vocabulary_)
        cell_of_each_use = rows * n_terms + columns
        cells, counts = _tally(cell_of_each_use[columns != _UNKNOWN])
        if self._counter.binary:
            counts.fill(1)
        first_cells = np.arange(len(texts) + 1) * n_terms
        return SparseRows(counts, cells % n_terms, cells.searchsorted(first_cells))

    def _find_terms(self, texts: Iterable[Any]) -> tuple[Array, Array]:
        """Return the text and the column of each use of a term."""
        look_up = self._counter.vocabulary_.get
        columns_by_text = []
        for text in texts:
            columns = map(look_up, self._analyse(text), repeat(_UNKNOWN))
            columns_by_text.append(np.fromiter(columns, dtype=np.int64))
        return join_texts(columns_by_text)


def join_texts(numbers_by_text: list[Array]) -> tuple[Array, Array]:
    """Return the text that each number belongs to, and all the numbers in one array."""
    lengths = list(map(len, numbers_by_text))
    return np.arange(len(lengths)).repeat(lengths), np.concatenate([*numbers_by_text, _NO_NUMBERS])


def _tally(cells: Array) -> tuple[Array, Array]:
    """Return the distinct cells and their counts. For one text, `np.unique` takes twice as long."""
    cells.sort()
    is_bound = np.ones(len(cells) + 1, dtype=bool)
    is_bound[1:-1] = cells[1:] != cells[:-1]
    [bounds] = is_bound.nonzero()
    return cells[bounds[:-1]], bounds[1:] - bounds[:-1]


def _build_analyser(counter: CountVectorizer) -> Callable[[str], list[str]]:
    """A splitter will do for single words, unless the vocabulary has what the counter skips."""
    split = find_splitter(counter)
    counts_words = counter.ngram_range == (1, 1)
    if split and counts_words and counter.vocabulary_.keys().isdisjoint(list_skipped(counter)):
        return split
    analyse: Callable[[str], list[str]] = counter.build_analyzer()
    return analyse
