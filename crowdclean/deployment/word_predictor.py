"""Predicting with a linear model of words, without a call to scikit-learn.

For one short text, scikit-learn spends far longer on checking its input than on the sum. And the
terms of that sum are the explanation.
"""

import math
from collections.abc import Sequence

import numpy as np

from crowdclean.core.documents import Document
from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.deployment.predictors import ExplainerPredictor, Prediction, name_strongest
from crowdclean.modalities.text.bag_perturber import BagPerturber
from crowdclean.modalities.text.closed_forms import find_linear_steps
from crowdclean.modalities.text.counting import make_text_counter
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
        self._count = make_text_counter(bag.counter)
        self._is_sublinear = bool(weigher and weigher.sublinear_tf)
        self._norm = weigher.norm if weigher else None
        self._idf = weigher.idf_ if weigher and weigher.use_idf else np.ones(len(bag.terms))
        self._names = bag.names
        self._term_words = bag.term_words if bag.has_ngrams else None
        self._shares = _share_among_words(bag.term_words) if bag.has_ngrams else None

        coefficients, self._intercepts = read_linear(estimator)
        self._coefficients = np.ascontiguousarray(coefficients.T, dtype=float)  # Terms by scores.

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """Return a prediction for each text."""
        return list(map(self._predict_one, self._read(list(documents))))

    def _predict_one(self, text: str) -> Prediction:
        terms, counts = self._count(text)
        values = self._weigh(terms, counts)
        coefficients = self._coefficients.take(terms, axis=0)
        scores = (values @ coefficients + self._intercepts).tolist()
        if len(scores) == 1:  # Two classes share one score, which speaks for the second.
            scores = [0, scores[0]]
        label = scores.index(max(scores))
        odds = [math.exp(score - scores[label]) for score in scores]
        total = sum(odds)

        if len(self._intercepts) == 1:
            credits = coefficients[:, 0] * (values if label else -values)
        else:
            credits = coefficients[:, label] * values
        weights = name_strongest(self._names, *self._credit_words(terms, credits))
        return Prediction(label, [own / total for own in odds], weights)

    def _weigh(self, terms: Array, counts: Array) -> Array:
        """Return what the estimator would see of one text's terms."""
        values: Array = self._idf[terms] * (1 + np.log(counts) if self._is_sublinear else counts)
        if self._norm == "l2":
            values = values / (math.sqrt(values @ values) or 1)
        elif self._norm == "l1":
            values = values / (np.abs(values).sum() or 1)
        return values

    def _credit_words(self, terms: Array, credits: Array) -> tuple[Array, Array]:
        """Return the words of these terms, and the credit of each."""
        if self._term_words is None or self._shares is None:
            return terms, credits
        words, places = np.unique(self._term_words[terms].ravel(), return_inverse=True)
        return words, np.bincount(places, (self._shares[terms] * credits[:, None]).ravel())


def _share_among_words(term_words: Array) -> Array:
    """Return, in the same shape, each word's equal share of its term. A repeat gets none."""
    is_same = term_words[:, :, None] == term_words[:, None, :]
    is_first = ~np.tril(is_same, k=-1).any(axis=2)
    return np.asarray(is_first / is_first.sum(axis=1, keepdims=True))
