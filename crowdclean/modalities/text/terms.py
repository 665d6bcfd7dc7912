"""Terms, which are words or n-grams: their weights and the words that they consist of."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.preprocessing import normalize

from crowdclean.core.values import Array
from crowdclean.models.internals import make_tfidf_transformer


def make_weigher(scales: Array, *, sublinear: bool, norm: str | None) -> Any:
    """Return a fitted transformer that multiplies each term's count by a scale, then normalises.

    It is scikit-learn's own `TfidfTransformer` wherever that accepts our scales as its `idf_`.

    Args:
        scales: One for each term.
        sublinear: Replace each count by 1 + log(count) first.
        norm: "l1" or "l2" to scale each document to length 1, or None to leave it.
    """
    weigher = make_tfidf_transformer(scales, sublinear=sublinear, norm=norm)
    if weigher is None:
        return TermWeigher(scales, sublinear, norm).fit()
    return weigher


class TermWeigher(OneToOneFeatureMixin, BaseEstimator):  # type: ignore[misc]
    """Stands in for a `TfidfTransformer` that cannot be given its `idf_`. See `make_weigher`."""

    def __init__(self, scales: Array, sublinear: bool, norm: str | None) -> None:
        self.scales = scales
        self.sublinear = sublinear
        self.norm = norm

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Return this transformer, marked as fitted. It learns nothing from documents."""
        self.idf_ = self.scales
        self.n_features_in_ = len(self.scales)
        return self

    def transform(self, X: Any) -> Any:
        """Return the weighed counts: sparse, documents by terms."""
        weighed = sparse.csr_matrix(X, dtype=float, copy=True)
        if self.sublinear:
            weighed.data = np.log(weighed.data) + 1
        weighed.data *= self.idf_[weighed.indices]
        if self.norm is None:
            return weighed
        return normalize(weighed, norm=self.norm)


def list_words(terms: Iterable[str]) -> list[str]:
    """Return the words that occur in these terms, sorted."""
    words = set()
    for term in terms:
        words.update(term.split(" "))
    return sorted(words)


def index_words(terms: Iterable[str], words: list[str]) -> Array:
    """Return a row for each term, with the positions of its words in `words`.

    All rows are equally long: a term with fewer words than the longest repeats its first word.
    """
    position = {word: number for number, word in enumerate(words)}
    rows = []
    for term in terms:
        rows.append([position[word] for word in term.split(" ")])
    longest = max(map(len, rows), default=1)
    for row in rows:
        row += row[:1] * (longest - len(row))
    return np.array(rows, dtype=np.intp).reshape(-1, longest)
