"""Counting a known vocabulary in texts: what `CountVectorizer.transform` gives, without its loop over tokens."""

from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

_PLAIN = CountVectorizer()
_PLAIN_OPTIONS = (
    "analyzer",
    "token_pattern",
    "tokenizer",
    "preprocessor",
    "lowercase",
    "strip_accents",
    "ngram_range",
)
_TO_WORDS = str.maketrans(
    {
        code: chr(code).lower() if chr(code).isalnum() or code == ord("_") else " "
        for code in range(128)
    }
)


def count_terms(counter: CountVectorizer, texts: Iterable[Any]) -> Any:
    """Texts by terms, with each row's terms in order."""
    analyse, look_up = _build_analyser(counter), counter.vocabulary_.get
    found = [np.fromiter(map(look_up, analyse(text), repeat(-1)), dtype=np.int64) for text in texts]
    n_terms = len(counter.vocabulary_)
    terms = np.concatenate([*found, np.array([], dtype=np.int64)])
    cells = np.repeat(np.arange(len(found)) * n_terms, [len(each) for each in found]) + terms
    cells, counts = np.unique(cells[terms >= 0], return_counts=True)
    starts = np.searchsorted(cells, np.arange(len(found) + 1) * n_terms)
    values = (np.ones_like(counts) if counter.binary else counts).astype(counter.dtype)
    return sparse.csr_matrix((values, cells % n_terms, starts), shape=(len(found), n_terms))


def _build_analyser(counter: CountVectorizer) -> Callable[[str], list[str]]:
    analyse: Callable[[str], list[str]] = counter.build_analyzer()
    is_plain = (
        type(counter).__module__ == CountVectorizer.__module__ and not counter.fixed_vocabulary_
    )
    if not is_plain or any(
        getattr(counter, name) != getattr(_PLAIN, name) for name in _PLAIN_OPTIONS
    ):
        return analyse
    # With the default pattern, splitting finds the same words, and a few more that no learnt vocabulary has.
    return lambda text: text.translate(_TO_WORDS).split() if text.isascii() else analyse(text)
