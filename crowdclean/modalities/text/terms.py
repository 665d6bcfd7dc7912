"""Terms, which are words or n-grams: their weights and the words that they consist of."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin

from crowdclean.core.values import Array
from crowdclean.models.internals import make_tfidf_transformer


class SparseRows(NamedTuple):
    """The three arrays of a `csr_matrix`, which takes longer to make than a text to predict.

    Attributes:
        data: The entries of one row after another.
        indices: The column of each entry.
        indptr: Where each row's entries start, and where the last row's end.
    """

    data: Array
    indices: Array
    indptr: Array

    def find_rows(self) -> Array:
        """Return the row of each entry."""
        n_entries = self.indptr[1:] - self.indptr[:-1]
        return np.arange(len(n_entries)).repeat(n_entries)


class Scaling(NamedTuple):
    """How a model turns counts into its inputs, as TF-IDF does.

    Attributes:
        idf: What each term's count is multiplied by: its inverse document frequency, or else 1.
        sublinear: Whether a count is first replaced by 1 + log(count).
        norm: "l1" or "l2" if each document is then scaled to length 1, or else None.
    """

    idf: Array
    sublinear: bool
    norm: str | None

    def weigh(self, counts: SparseRows) -> Array:
        """Return the value of each entry of these counts, which are documents by terms."""
        amounts = counts.data.astype(float, copy=False)
        if self.sublinear:
            amounts = 1 + np.log(amounts)
        values: Array = amounts * self.idf[counts.indices]
        if self.norm is None:
            return values
        rows = counts.find_rows()
        if self.norm == "l2":
            lengths = np.sqrt(np.bincount(rows, values * values))
        else:
            lengths = np.bincount(rows, np.abs(values))
        lengths[lengths == 0] = 1
        return np.asarray(values / lengths[rows])

    def weigh_matrix(self, counts: Any) -> Any:
        """Return a copy of a sparse matrix of counts, with the values in their place."""
        weighed = counts.tocsr(copy=True)
        weighed.data = self.weigh(SparseRows(weighed.data, weighed.indices, weighed.indptr))
        return weighed


class TermWeigher(OneToOneFeatureMixin, BaseEstimator):  # type: ignore[misc]
    """A `Scaling` as a step of a pipeline, without the checks that slow a `TfidfTransformer`."""

    def __init__(self, idf: Array, sublinear: bool, norm: str | None) -> None:
        self.idf = idf
        self.sublinear = sublinear
        self.norm = norm

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Return this transformer, marked as fitted. It learns nothing from documents."""
        self.scaling_ = Scaling(self.idf, self.sublinear, self.norm)
        self.n_features_in_ = len(self.idf)
        return self

    def transform(self, X: Any) -> Any:
        """Return the weighed counts: sparse, documents by terms."""
        return self.scaling_.weigh_matrix(X)


def make_weigher(scales: Array, *, sublinear: bool, norm: str | None) -> Any:
    """Return a fitted transformer that applies the `Scaling` which has these scales as its `idf`.

    It is scikit-learn's own `TfidfTransformer` wherever that accepts them as its `idf_`.
    """
    weigher = make_tfidf_transformer(scales, sublinear=sublinear, norm=norm)
    if weigher is None:
        return TermWeigher(scales, sublinear, norm).fit()
    return weigher


def read_scaling(weigher: Any, n_terms: int) -> Scaling:
    """Return what a fitted `TfidfTransformer` or `TermWeigher` does. None leaves counts alone."""
    if weigher is None:
        return Scaling(np.ones(n_terms), sublinear=False, norm=None)
    if isinstance(weigher, TermWeigher):
        return weigher.scaling_
    idf = weigher.idf_ if weigher.use_idf else np.ones(n_terms)
    return Scaling(idf, weigher.sublinear_tf, weigher.norm)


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
    return index_split_terms((term.split(" ") for term in terms), words)


def index_split_terms(terms: Iterable[list[str]], words: list[str]) -> Array:
    """Return what `index_words` does, for terms that are given as lists of their words."""
    position = {word: number for number, word in enumerate(words)}
    rows = []
    for own_words in terms:
        rows.append([position[word] for word in own_words])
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
    values = Scaling(scales, sublinear, norm=None).weigh_matrix(counts)
    values.eliminate_zeros()
    return values


def share_terms_among_words(term_words: Array, n_words: int) -> Any:
    """Return a sparse matrix of terms by words, in which a term's words have equal shares."""
    n_terms, longest = term_words.shape
    terms = np.repeat(np.arange(n_terms), longest)
    entries = (np.ones(terms.size), (terms, term_words.ravel()))
    has_word = sparse.csr_matrix(entries, shape=(n_terms, n_words)).sign()
    return sparse.diags(1 / has_word.getnnz(axis=1)) @ has_word
