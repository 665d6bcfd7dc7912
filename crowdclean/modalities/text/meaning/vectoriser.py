"""The first step of a pipeline that reads meaning: from texts to the classifier's two blocks."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

from crowdclean.core.errors import DataError
from crowdclean.core.values import Array
from crowdclean.modalities.text.meaning.reader import UNSEEN, CountedTexts, TextReader
from crowdclean.modalities.text.terms import scale_counts, weigh_terms
from crowdclean.models.effects import Weighting

_LEAST_SQUARE = 1e-4


@dataclass(frozen=True)
class WeighedTexts:
    """Texts as TF-IDF values times the words' weights. A vetoed word has no entry.

    Attributes:
        counted: The texts before weighing.
        term_values: Sparse, texts by terms.
        word_values: Sparse, texts by `counted.words`.
    """

    counted: CountedTexts
    term_values: Any
    word_values: Any


class MeaningVectoriser(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns texts into TF-IDF values beside the sum of their words' vectors.

    It comes fitted, and `fit` changes nothing.

    Args:
        reader: How to count any text's words, and find their vectors.
        weighting: How much each word counts.
        closed: Whether words that no training document has are ignored.
        centre: What is subtracted from every word's vector. See `find_centre`.
    """

    def __init__(
        self, reader: TextReader, weighting: Weighting, closed: bool, centre: Array | None = None
    ) -> None:
        self.reader = reader
        self.weighting = weighting
        self.closed = closed
        self.centre = centre

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"MeaningVectoriser({self.reader.encoder!r})"

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Return the vectoriser as it is."""
        return self

    def transform(self, X: Iterable[str]) -> Any:
        """Return what the classifier sees of these texts, as a sparse matrix."""
        if isinstance(X, str):
            raise DataError("A single string was given as the documents. Put it in a list.")
        return self.encode(self.weigh(self.reader.read(list(X))))

    def weigh(self, counted: CountedTexts) -> WeighedTexts:
        """Return the texts' TF-IDF values times the weights of their words."""
        positions = counted.training_positions
        word_weights = self.weighting.weights[positions]
        is_unseen = positions == UNSEEN
        if self.closed:
            word_weights[is_unseen] = 0
        else:
            word_weights[is_unseen] = self.weighting.weigh_unseen(
                counted.unseen_words, counted.unseen_description
            )
        term_weights = weigh_terms(self.weighting.weights, self.reader.term_words)
        term_values = scale_counts(counted.term_counts, self.reader.term_idf * term_weights)
        word_scales = self.reader.word_idf[positions] * word_weights
        return WeighedTexts(counted, term_values, scale_counts(counted.word_counts, word_scales))

    def sum_centred_vectors(self, weighed: WeighedTexts) -> Array:
        """Return each text's second block before it is scaled to unit length."""
        # With the values in the vectors' own precision, the vectors need not be copied.
        sums = weighed.word_values.astype(np.float32) @ weighed.counted.vectors
        totals = np.asarray(weighed.word_values.sum(axis=1))
        return np.asarray(sums - totals * self.centre)

    def encode(self, weighed: WeighedTexts) -> Any:
        """Return what the classifier sees of texts that are already weighed."""
        return join_blocks(weighed.term_values, self.sum_centred_vectors(weighed))


def find_centre(train: WeighedTexts) -> Array:
    """Return the mean vector of the training documents' words, by their values.

    An encoder's vectors all lean one way. Without subtracting that, every text's sum would point
    in nearly the same direction.
    """
    totals = np.asarray(train.word_values.sum(axis=0)).ravel()
    return np.asarray(totals @ train.counted.vectors / totals.sum())


def join_blocks(term_values: Any, vector_sums: Array) -> Any:
    """Return the two blocks side by side, each scaled to unit length."""
    meaning = vector_sums / measure_lengths_of_sums(row_norms(vector_sums, squared=True))[:, None]
    return sparse.hstack([normalize(term_values), sparse.csr_matrix(meaning)], format="csr")


def measure_lengths_of_sums(squares: Array) -> Array:
    """Return the lengths to divide sums of vectors by, given their squares.

    A sum that is all but zero is only rounding error, which must not be scaled up to unit length.
    """
    return np.asarray(np.sqrt(np.maximum(squares, _LEAST_SQUARE)))
