"""Predicting with a linear model of words, without a call to scikit-learn.

For one short text, scikit-learn spends far longer on checking its input than on the sum. And the
terms of that sum are the explanation.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from crowdclean.core.documents import Document
from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.deployment.predictors import ExplainerPredictor, Prediction, list_predictions
from crowdclean.modalities.text.bag_perturber import BagPerturber
from crowdclean.modalities.text.closed_forms import find_linear_steps
from crowdclean.modalities.text.ngram_counter import prepare_counter
from crowdclean.modalities.text.terms import SparseRows, read_scaling
from crowdclean.models.linear import read_linear


class WordPredictor:
    """Gives contributions for a word counter, an optional TF-IDF step and a linear model.

    Raises:
        ModelError: The model is of another form.
    """

    method = "contributions"

    def __init__(self, exact: ExplainerPredictor) -> None:
        bag = exact.perturb(exact.background[:1])
        if not isinstance(bag, BagPerturber) or not (steps := find_linear_steps(bag.model.steps)):
            raise ModelError("The model is not a sum over words.")
        weigher, estimator = steps
        self._read = exact.read
        self._counter = prepare_counter(bag.counter)
        self._scaling = read_scaling(weigher, len(bag.terms))
        self._names = np.array(bag.names, dtype=object)
        self._owners = bag.term_owners if bag.has_ngrams else None

        coefficients, intercepts = read_linear(estimator)
        self._score_scale = 1.0
        if len(intercepts) == 1:  # Two classes share one score, which speaks for the second.
            coefficients = np.vstack([-coefficients, coefficients])
            intercepts = np.concatenate([-intercepts, intercepts])
            self._score_scale = 0.5  # The two scores then differ by twice the log of the odds.
        self._coefficients = np.ascontiguousarray(coefficients.T, dtype=float)  # Terms by classes.
        self._intercepts = intercepts

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """Return a prediction for each text."""
        counts = self._counter.count(self._read(list(documents)))
        inputs = SparseRows(self._scaling.weigh(counts), counts.indices, counts.indptr)
        scores = self._score(inputs)
        labels = scores.argmax(axis=1)
        odds = np.exp(self._score_scale * (scores - scores.max(axis=1, keepdims=True)))
        probabilities = odds / odds.sum(axis=1, keepdims=True)

        coefficients = self._coefficients[inputs.indices, labels[inputs.find_rows()]]
        credits = SparseRows(coefficients * inputs.data, inputs.indices, inputs.indptr)
        if self._owners is not None:  # The words of an n-gram share its credit.
            by_term = sparse.csr_matrix(credits, (len(labels), len(self._coefficients)))
            credits = by_term @ self._owners
        return list_predictions(labels, probabilities, credits, self._names)

    def _score(self, inputs: SparseRows) -> Array:
        """Return the scores: texts by classes."""
        scores = np.empty((len(inputs.indptr) - 1, len(self._intercepts)))
        for row, (start, end) in enumerate(pairwise(inputs.indptr.tolist())):
            coefficients = self._coefficients.take(inputs.indices[start:end], axis=0)
            scores[row] = inputs.data[start:end] @ coefficients
        return np.asarray(scores + self._intercepts)
