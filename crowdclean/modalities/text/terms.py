"""Terms, which are words or n-grams: their weights and the words that they consist of."""

from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from crowdclean.core.values import Array


def make_weigher(scales: Array, *, sublinear: bool, norm: str | None) -> TfidfTransformer:
    """A fitted transformer that multiplies each term's count by its scale, and then normalises."""
    weigher = TfidfTransformer(sublinear_tf=sublinear, norm=norm)
    weigher.idf_, weigher.n_features_in_ = scales, len(scales)
    return weigher


def index_words(terms: Any, words: list[str]) -> Array:
    """For each term, the positions of its words; a shorter term repeats its first word."""
    position = {word: number for number, word in enumerate(words)}
    parts = [[position[word] for word in term.split(" ")] for term in terms]
    longest = max(map(len, parts), default=1)
    return np.array(
        [each + each[:1] * (longest - len(each)) for each in parts], dtype=np.intp
    ).reshape(-1, longest)
