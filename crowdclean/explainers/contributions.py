"""Coefficient times value. With the bias, the weights add up to the predicted class's score."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import (
    LogisticRegression,
    LogisticRegressionCV,
    Perceptron,
    RidgeClassifier,
    SGDClassifier,
)
from sklearn.naive_bayes import BernoulliNB, ComplementNB, GaussianNB, MultinomialNB
from sklearn.svm import LinearSVC

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.explainers.building import explain_credits
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.linear import contrast, read_linear

_LINEAR = (
    LogisticRegression,
    LogisticRegressionCV,
    LinearSVC,
    SGDClassifier,
    RidgeClassifier,
    Perceptron,
)
_BAYES = (MultinomialNB, ComplementNB, BernoulliNB, GaussianNB)


def require_additive(estimator: Any) -> None:
    if not isinstance(estimator, _LINEAR + _BAYES):
        name = type(estimator).__name__
        raise ModelError(
            f'"contributions" needs a linear model or naive Bayes, not {name}. Use "lime" for this model.'
        )


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    estimator, matrix, owners = perturber.read_inputs()
    require_additive(estimator)
    credits = sparse.csr_matrix(matrix.shape)
    biases = np.zeros(len(perturber))
    for values, coefficients, intercepts in _list_terms(
        estimator, sparse.csr_matrix(matrix, dtype=float)
    ):
        if len(coefficients) == 1:  # The one score is for the second class, and against the first.
            coefficients = np.vstack([-coefficients, coefficients])
            intercepts = np.r_[-intercepts, intercepts]
        products = (
            values.data
            * coefficients[np.repeat(perturber.labels, values.getnnz(axis=1)), values.indices]
        )
        credits += sparse.csr_matrix((products, values.indices, values.indptr), shape=values.shape)
        biases += intercepts[perturber.labels]
    return explain_credits(perturber, credits, owners, biases, options.words)


def _list_terms(estimator: Any, matrix: Any) -> list[tuple[Any, Array, Array]]:
    """The score as a sum of terms, each with its values, coefficients and intercepts."""
    if isinstance(estimator, BernoulliNB):
        absent = np.log1p(-np.exp(estimator.feature_log_prob_))
        values = (
            matrix if estimator.binarize is None else (matrix > estimator.binarize).astype(float)
        )
        intercepts = estimator.class_log_prior_ + absent.sum(axis=1)
        return [(values, contrast(estimator.feature_log_prob_ - absent), contrast(intercepts))]
    if isinstance(estimator, GaussianNB):
        means = estimator.theta_
        variances = estimator.var_
        zeros = contrast(np.zeros(len(estimator.classes_)))
        constants = contrast(-0.5 * (means**2 / variances + np.log(variances)))
        return [
            (
                sparse.csr_matrix(np.ones(matrix.shape)),
                constants,
                contrast(np.log(estimator.class_prior_)),
            ),
            (matrix, contrast(means / variances), zeros),
            (matrix.power(2), contrast(-0.5 / variances), zeros),
        ]
    return [(matrix, *read_linear(estimator))]
