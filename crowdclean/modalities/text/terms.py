"""Terms, which are words or n-grams: their weights and the words that they consist of."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils.sparsefuncs_fast import (
    inplace_csr_row_normalize_l1,
    inplace_csr_row_normalize_l2,
)

from crowdclean.core.values import Array
from crowdclean.models.internals import make_tfidf_transformer

_NORMALISERS = {"l1": inplace_csr_row_normalize_l1, "l2": inplace_csr_row_normalize_l2}


class Scaling(NamedTuple):
    """How a model turns counts into its inputs. See `make_weigher`.

    Attributes:
        idf: Each term's inverse document frequency, or all ones if the model uses none.
        sublinear: Whether a count is replaced by 1 + log(count).
        norm: How each document is scaled to length 1, if it is.
    """

    idf: Array
    sublinear: bool
    norm: str | None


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
    """A `TfidfTransformer` with given scales, and without the checks that take most of its time."""

    use_idf = True

    def __init__(self, scales: Array, sublinear: bool, norm: str | None) -> None:
        self.scales = scales
        self.sublinear = sublinear
        self.norm = norm

    @property
    def sublinear_tf(self) -> bool:
        """`sublinear`, under the name that `TfidfTransformer` has for it."""
        return self.sublinear

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Return this transformer, marked as fitted. It learns nothing from documents."""
        self.idf_ = self.scales
        self.n_features_in_ = len(self.scales)
        return self

    def transform(self, X: Any) -> Any:
        """Return the weighed counts: sparse, documents by terms."""
        weighed = sparse.csr_matrix(X, dtype=float, copy=True)
        self.weigh_in_place(weighed)
        return weighed

    def weigh_in_place(self, counts: Any) -> None:
        """Replace the counts, in a sparse matrix in rows, by what `transform` gives."""
        amounts = counts.data.astype(float, copy=False)
        if self.sublinear:
            amounts = np.log(amounts) + 1
        counts.data = amounts * self.idf_[counts.indices]
        if self.norm:
            _NORMALISERS[self.norm](counts)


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


def weigh_terms(word_weights: Array, term_words: Array) -> Array:
    """Return each term's weight. An n-gram is as weak as the weakest of its words."""
    return np.asarray(word_weights[term_words].min(axis=1))


def scale_counts(counts: Any, scales: Array, *, sublinear: bool = True) -> Any:
    """Return (1 + log count) times each column's scale, without the entries whose scale is 0.

    Without `sublinear`, it is the count itself that is scaled.
    """
    values = counts.copy()
    amounts = 1 + np.log(values.data) if sublinear else values.data
    values.data = amounts * scales[values.indices]
    values.eliminate_zeros()
    return values


def share_terms_among_words(term_words: Array, n_words: int) -> Any:
    """Return a sparse matrix of terms by words, in which a term's words have equal shares."""
    n_terms, longest = term_words.shape
    terms = np.repeat(np.arange(n_terms), longest)
    entries = (np.ones(terms.size), (terms, term_words.ravel()))
    has_word = sparse.csr_matrix(entries, shape=(n_terms, n_words)).sign()
    return sparse.diags(1 / has_word.getnnz(axis=1)) @ has_word
