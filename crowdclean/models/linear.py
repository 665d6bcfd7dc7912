"""Reading the weights of a linear model or naive Bayes."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import ComplementNB, MultinomialNB

from crowdclean.core.values import Array


def read_linear(estimator: Any) -> tuple[Array, Array]:
    """Return the coefficients (scores by input columns) and the intercept of each score.

    Each class has a score, except that two classes share one, which speaks for the second. Naive
    Bayes is linear too: its scores are the `contrast` of the classes' log likelihoods.
    """
    if isinstance(estimator, MultinomialNB):
        return contrast(estimator.feature_log_prob_), contrast(estimator.class_log_prior_)
    if isinstance(estimator, ComplementNB):
        coefficients = contrast(estimator.feature_log_prob_)
        return coefficients, np.zeros(len(coefficients))  # It ignores the classes' priors.

    if sparse.issparse(estimator.coef_):
        coefficients = estimator.coef_.toarray()
    else:
        coefficients = np.atleast_2d(estimator.coef_)
    return coefficients, np.broadcast_to(estimator.intercept_, len(coefficients))


def contrast(by_class: Array) -> Array:
    """Return each class's row less the mean row; for two classes, the second less the first."""
    if len(by_class) == 2:
        return np.asarray(by_class[1:] - by_class[:1])
    return np.asarray(by_class - by_class.mean(axis=0))
