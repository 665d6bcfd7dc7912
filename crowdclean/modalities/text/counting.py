"""Counting a known vocabulary in texts, as `CountVectorizer.transform` does, only quicker."""

import re
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.values import Array
from crowdclean.models.internals import has_learnt_vocabulary

_UNKNOWN = -1  # The column of a term that the vocabulary lacks.

_DEFAULT_COUNTER = CountVectorizer()
_DEFAULT_WORD = re.compile(_DEFAULT_COUNTER.token_pattern)
_SPLITTING_OPTIONS = (
    "analyzer",
    "token_pattern",
    "tokenizer",
    "preprocessor",
    "lowercase",
    "strip_accents",
)


def _lower_or_blank(character: str) -> str:
    if character.isalnum() or character == "_":
        return character.lower()
    return " "


# For `str.translate`: leaves only an ASCII text's words, in lower case and between spaces.
_KEEP_WORDS = {code: _lower_or_blank(chr(code)) for code in range(128)}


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
    columns_by_text = _look_up_terms(counter, texts)
    columns = np.concatenate([*columns_by_text, np.array([], dtype=np.int64)])
    lengths = np.array(list(map(len, columns_by_text)), dtype=np.int64)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    return tally(counter, len(lengths), rows, columns)


def tally(counter: CountVectorizer, n_texts: int, rows: Array, columns: Array) -> Any:
    """Return the matrix of counts, given each use's text and term. Column -1 is not counted."""
    # With the matrix's cells numbered row by row, one call counts the terms of all texts.
    n_terms = len(counter.vocabulary_)
    first_cells = np.arange(n_texts + 1) * n_terms
    cell_of_each_use = rows * n_terms + columns
    cells, counts = np.unique(cell_of_each_use[columns != _UNKNOWN], return_counts=True)
    if counter.binary:
        counts = np.ones_like(counts)

    row_starts = np.searchsorted(cells, first_cells)
    return sparse.csr_matrix(
        (counts.astype(counter.dtype), cells % n_terms, row_starts), shape=(n_texts, n_terms)
    )


def split_by_default(text: str) -> list[str]:
    """Return the words that a default counter finds, perhaps among single ASCII characters."""
    if text.isascii():
        return text.translate(_KEEP_WORDS).split()
    return _DEFAULT_WORD.findall(text.lower())


def _look_up_terms(counter: CountVectorizer, texts: Iterable[Any]) -> list[Array]:
    """Return, for each text, the column of each of its terms in turn."""
    analyse = _build_analyser(counter)
    look_up = counter.vocabulary_.get
    columns_by_text = []
    for text in texts:
        columns = map(look_up, analyse(text), repeat(_UNKNOWN))
        columns_by_text.append(np.fromiter(columns, dtype=np.int64))
    return columns_by_text


def _build_analyser(counter: CountVectorizer) -> Callable[[str], list[str]]:
    # Splitting also finds single characters and stop words, but a learnt vocabulary has none.
    counts_single_words = counter.ngram_range == (1, 1)
    if counts_single_words and splits_by_default(counter) and has_learnt_vocabulary(counter):
        return split_by_default
    analyse: Callable[[str], list[str]] = counter.build_analyzer()
    return analyse


def splits_by_default(counter: CountVectorizer) -> bool:
    """Return whether the counter finds words as one with no options does."""
    if type(counter).__module__ != CountVectorizer.__module__:
        return False  # A researcher's subclass may split in a way of its own.
    for option in _SPLITTING_OPTIONS:
        if getattr(counter, option) != getattr(_DEFAULT_COUNTER, option):
            return False
    return True
