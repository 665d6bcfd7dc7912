"""Exact explanations of linear models and naive Bayes.

These models score a class by adding up one number for each input, such as its coefficient times
its value. That number is the input's contribution. With the bias, the contributions add up to
the predicted class's score.
"""

from typing import Any, NamedTuple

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

from crowdclean.core.values import Array
from crowdclean.explainers.building import explain_credits
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.explainers.refusing import make_refusal, refuse_missing_fields
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.linear import contrast, read_linear

_NAME = "contributions"
_LINEAR_MODELS = (
    LogisticRegression,
    LogisticRegressionCV,
    LinearSVC,
    SGDClassifier,
    RidgeClassifier,
    Perceptron,
)
_NAIVE_BAYES_MODELS = (MultinomialNB, ComplementNB, BernoulliNB, GaussianNB)

# The methods through which these models turn their coefficients into probabilities.
_SCORING_METHODS = frozenset(
    {
        "predict_proba",
        "predict_log_proba",
        "decision_function",
        "_predict_proba_lr",
        "_joint_log_likelihood",
        "_check_X",
    }
)


class _Term(NamedTuple):
    """One part of a score, which is `values @ coefficients.T + intercepts`.

    Attributes:
        values: A sparse matrix, documents by input columns.
        coefficients: Classes by input columns. With two classes there is one row, which scores
            the second class against the first.
        intercepts: One for each row of coefficients.
    """

    values: Any
    coefficients: Array
    intercepts: Array


def require_additive(estimator: Any) -> None:
    """Raise `ModelError` unless the estimator's score is known to be a sum over its inputs.

    The estimator need not be trained. A subclass that scores in its own way is refused, because
    its coefficients may not be what decides its predictions.
    """
    name = type(estimator).__name__
    if not isinstance(estimator, _LINEAR_MODELS + _NAIVE_BAYES_MODELS):
        raise make_refusal(_NAME, f"needs a linear model or naive Bayes, not {name}")
    for ancestor in type(estimator).__mro__:
        overridden = _SCORING_METHODS.intersection(vars(ancestor))
        if overridden and not ancestor.__module__.startswith("sklearn."):
            raise make_refusal(_NAME, f"cannot read {name}, which has its own {min(overridden)}")


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return each feature's contribution to the score of each document's predicted class.

    Raises:
        ModelError: The model is not additive, or its coefficients cannot be read.
    """
    estimator, matrix, owners = perturber.read_inputs()
    credits, biases = credit_inputs(estimator, matrix, perturber.labels)
    return explain_credits(perturber, credits, owners, biases, options.words)


def credit_inputs(estimator: Any, matrix: Any, labels: Array) -> tuple[Any, Array]:
    """Return each input's contribution (sparse, documents by inputs), and each document's bias.

    Args:
        estimator: The model's last step.
        matrix: What it sees of the documents.
        labels: The column of each document's predicted class, whose score is meant.
    """
    require_additive(estimator)
    inputs = sparse.csr_matrix(matrix, dtype=float)
    with refuse_missing_fields(_NAME, estimator):
        terms = _list_terms(estimator, inputs)

    credits = sparse.csr_matrix(inputs.shape)
    biases = np.zeros(len(labels))
    for term in map(_score_every_class, terms):
        credits += _multiply_out(term, labels)
        biases += term.intercepts[labels]
    return credits, biases


def _score_every_class(term: _Term) -> _Term:
    """Return the term with a row for each class. Of two, the first has the opposite score."""
    if len(term.coefficients) > 1:
        return term
    coefficients = np.vstack([-term.coefficients, term.coefficients])
    intercepts = np.concatenate([-term.intercepts, term.intercepts])
    return _Term(term.values, coefficients, intercepts)


def _multiply_out(term: _Term, labels: Array) -> Any:
    """Return each value times its coefficient for the class predicted for its document."""
    values = term.values
    label_of_value = np.repeat(labels, values.getnnz(axis=1))
    products = values.data * term.coefficients[label_of_value, values.indices]
    return sparse.csr_matrix((products, values.indices, values.indptr), shape=values.shape)


def _list_terms(estimator: Any, inputs: Any) -> list[_Term]:
    """Return the terms whose sum is the estimator's score."""
    if isinstance(estimator, BernoulliNB):
        return [_read_bernoulli(estimator, inputs)]
    if isinstance(estimator, GaussianNB):
        return _read_gaussian(estimator, inputs)
    coefficients, intercepts = read_linear(estimator)
    return [_Term(inputs, coefficients, intercepts)]


def _read_bernoulli(estimator: BernoulliNB, inputs: Any) -> _Term:
    """Return the score with every input absent, plus what each input changes by being present."""
    if estimator.binarize is not None:
        inputs = (inputs > estimator.binarize).astype(float)
    log_present = estimator.feature_log_prob_
    log_absent = np.log1p(-np.exp(log_present))
    with_all_absent = estimator.class_log_prior_ + log_absent.sum(axis=1)
    return _Term(inputs, contrast(log_present - log_absent), contrast(with_all_absent))


def _read_gaussian(estimator: GaussianNB, inputs: Any) -> list[_Term]:
    """Return the log of the normal density, multiplied out into terms in 1, x and x²."""
    means = estimator.theta_
    variances = estimator.var_
    constants = -0.5 * (means**2 / variances + np.log(variances))
    log_priors = contrast(np.log(estimator.class_prior_))
    no_intercepts = np.zeros_like(log_priors, dtype=float)
    ones = sparse.csr_matrix(np.ones(inputs.shape))
    return [
        _Term(ones, contrast(constants), log_priors),
        _Term(inputs, contrast(means / variances), no_intercepts),
        _Term(inputs.power(2), contrast(-0.5 / variances), no_intercepts),
    ]
