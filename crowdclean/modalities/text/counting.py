"""Counting a known vocabulary in texts, as `CountVectorizer.transform` does, only quicker."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.values import Array
from crowdclean.core.words import LONGEST_WORD, split_roughly, split_words
from crowdclean.models.internals import has_learnt_vocabulary

_UNKNOWN = -1  # The column of a term that the vocabulary lacks.

_DEFAULT_COUNTER = CountVectorizer()
_SPLITTING_OPTIONS = (
    "analyzer",
    "token_pattern",
    "tokenizer",
    "preprocessor",
    "lowercase",
    "strip_accents",
    "ngram_range",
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
    if listed is not vocabulary or len(terms) != len(vocabulary):
        by_column = np.empty(len(vocabulary), dtype=object)
        by_column[list(vocabulary.values())] = list(vocabulary)
        terms = tuple(by_column.tolist())
        _LISTED[counter] = (vocabulary, terms)
    return terms


def count_terms(counter: CountVectorizer, texts: Iterable[Any]) -> Any:
    """Return the counts of a fitted counter's terms: sparse, texts by terms, with sorted rows."""
    columns_by_text = _look_up_terms(counter, texts)
    n_texts = len(columns_by_text)
    n_terms = len(counter.vocabulary_)
    columns = np.concatenate([*columns_by_text, np.array([], dtype=np.int64)])

    # With the matrix's cells numbered row by row, one call counts the terms of all texts.
    first_cells = np.arange(n_texts + 1) * n_terms
    lengths = list(map(len, columns_by_text))
    cell_of_each_use = np.repeat(first_cells[:-1], lengths) + columns
    cells, counts = np.unique(cell_of_each_use[columns != _UNKNOWN], return_counts=True)
    if counter.binary:
        counts = np.ones_like(counts)

    row_starts = np.searchsorted(cells, first_cells)
    return sparse.csr_matrix(
        (counts.astype(counter.dtype), cells % n_terms, row_starts), shape=(n_texts, n_terms)
    )


def make_text_counter(counter: CountVectorizer) -> Callable[[str], tuple[Array, Array]]:
    """Return a function from one text to the columns of its terms, unsorted, and their counts.

    It is for a caller with many single texts, where building a matrix costs more than counting.
    """
    analyse = _build_analyser(counter)
    if _splits_as_we_do(counter):
        analyse = _build_own_analyser(counter.ngram_range[1])
    look_up = counter.vocabulary_.get

    def count(text: str) -> tuple[Array, Array]:
        uses = Counter(analyse(text))
        columns = np.fromiter(map(look_up, uses, repeat(_UNKNOWN)), np.int64, len(uses))
        counts = np.fromiter(repeat(1) if counter.binary else uses.values(), np.int64, len(uses))
        is_known = columns != _UNKNOWN
        return columns[is_known], counts[is_known]

    return count


def _splits_as_we_do(counter: CountVectorizer) -> bool:
    """Return whether this is the counter of a study's own bag of words."""
    options = (counter.analyzer, counter.preprocessor, counter.stop_words, counter.strip_accents)
    is_plain = type(counter) is CountVectorizer and options == ("word", None, None, None)
    if not is_plain or counter.tokenizer is not split_words or counter.ngram_range[0] != 1:
        return False
    return not counter.lowercase


def _build_own_analyser(n_most_words: int) -> Callable[[str], list[str]]:
    def list_ngrams(text: str) -> list[str]:
        # A single character is a word only in a script that is written without spaces.
        if text.isascii():
            words = [word for word in split_roughly(text) if 1 < len(word) <= LONGEST_WORD]
        else:
            words = split_words(text)
        terms = list(words)
        for n_words in range(2, n_most_words + 1):
            terms += map(" ".join, zip(*(words[start:] for start in range(n_words)), strict=False))
        return terms

    return split_roughly if n_most_words == 1 else list_ngrams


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
    analyse: Callable[[str], list[str]] = counter.build_analyzer()
    if not _splits_by_default(counter) or not has_learnt_vocabulary(counter):
        return analyse

    def analyse_quickly(text: str) -> list[str]:
        # Splitting finds the same words as the default pattern does. It also finds single
        # characters and stop words, but a learnt vocabulary has none of those.
        if text.isascii():
            return text.translate(_KEEP_WORDS).split()
        return analyse(text)

    return analyse_quickly


def _splits_by_default(counter: CountVectorizer) -> bool:
    if type(counter).__module__ != CountVectorizer.__module__:
        return False  # A researcher's subclass may split in a way of its own.
    for option in _SPLITTING_OPTIONS:
        if getattr(counter, option) != getattr(_DEFAULT_COUNTER, option):
            return False
    return True
