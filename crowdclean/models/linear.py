"""Reading the weights of a linear model or naive Bayes."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import ComplementNB, MultinomialNB

from crowdclean.core.values import Array


def read_linear(estimator: Any) -> tuple[Array, Array]:
    """Coefficients and intercepts, one row a class; for two classes one row, which scores the second.

    Naive Bayes scores are log likelihoods less their mean over the classes, or for two classes the log odds.
    """
    if not isinstance(estimator, MultinomialNB | ComplementNB):
        coefficients = (
            estimator.coef_.toarray()
            if sparse.issparse(estimator.coef_)
            else np.atleast_2d(estimator.coef_)
        )
        return coefficients, np.broadcast_to(estimator.intercept_, len(coefficients))
    priors = estimator.class_log_prior_ * isinstance(estimator, MultinomialNB)
    return contrast(estimator.feature_log_prob_), contrast(priors)


def contrast(by_class: Array) -> Array:
    """Each class against the mean of all, or the second of two against the first."""
    return np.asarray(
        by_class[1:] - by_class[:1] if len(by_class) == 2 else by_class - by_class.mean(axis=0)
    )
