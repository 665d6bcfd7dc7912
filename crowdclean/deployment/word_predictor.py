"""Predicting with a linear model of words, without a call to scikit-learn.

For one short text, scikit-learn spends far longer on checking its input than on the sum. And the
terms of that sum are the explanation.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from crowdclean.core.documents import Document
from crowdclean.core.errors import ModelError
from crowdclean.deployment.predictors import (
    ExplainerPredictor,
    Prediction,
    list_predictions,
    make_prediction,
)
from crowdclean.modalities.text.bag_perturber import BagPerturber
from crowdclean.modalities.text.closed_forms import find_linear_steps
from crowdclean.modalities.text.term_counter import make_term_counter, make_text_counter
from crowdclean.modalities.text.terms import TermWeigher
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
        self._count = make_term_counter(bag.counter)
        self._count_one = make_text_counter(bag.counter)
        self._weigher = _copy_weigher(weigher, len(bag.terms))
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
        texts = self._read(list(documents))
        if len(texts) == 1 and self._owners is None:
            return [self._predict_one(texts[0])]

        inputs = self._count(texts)
        self._weigher.weigh_in_place(inputs)
        scores = inputs @ self._coefficients + self._intercepts
        labels = scores.argmax(axis=1)
        odds = np.exp(self._score_scale * (scores - scores.max(axis=1, keepdims=True)))
        probabilities = odds / odds.sum(axis=1, keepdims=True)

        credits = inputs  # Reused, since making a sparse matrix costs more than filling it.
        label_of_entry = labels.repeat(np.diff(inputs.indptr))
        credits.data *= self._coefficients[inputs.indices, label_of_entry]
        by_word = credits if self._owners is None else credits @ self._owners
        return list_predictions(labels, probabilities, by_word, self._names)

    def _predict_one(self, text: str) -> Prediction:
        """The same sums with no sparse matrix, which would double the time for a single text."""
        terms, counts = self._count_one(text)
        weigher = self._weigher
        inputs = weigher.idf_[terms] * (1 + np.log(counts) if weigher.sublinear else counts)
        if weigher.norm == "l2":
            inputs = inputs / (np.sqrt(inputs @ inputs) or 1)
        elif weigher.norm == "l1":
            inputs = inputs / (np.abs(inputs).sum() or 1)

        coefficients = self._coefficients.take(terms, axis=0)
        scores = inputs @ coefficients + self._intercepts
        label = int(scores.argmax())
        odds = np.exp(self._score_scale * (scores - scores[label]))
        credits = coefficients[:, label] * inputs
        return make_prediction(label, odds / odds.sum(), terms, credits, self._names)


def _copy_weigher(weigher: Any, n_terms: int) -> TermWeigher:
    """Return our own form of a TF-IDF step. For None, it leaves the counts as they are."""
    if weigher is None:
        return TermWeigher(np.ones(n_terms), sublinear=False, norm=None).fit()
    idf = weigher.idf_ if weigher.use_idf else np.ones(n_terms)
    return TermWeigher(idf, weigher.sublinear_tf, weigher.norm).fit()
