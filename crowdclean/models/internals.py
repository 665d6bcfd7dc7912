"""The one place that relies on scikit-learn's private or version-dependent fields.

The quick ways of explaining a model need numbers that scikit-learn does not promise to keep where
they are. So each function here can answer "unknown", and its caller then takes a general path,
which uses only public methods such as `transform` and `predict_proba`.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from crowdclean.core.values import Array
from crowdclean.models.linear import read_linear
from crowdclean.models.svm import RbfSVM

# What using a field raises when it is gone, or has another type or shape than we expect.
UNREADABLE = (AttributeError, LookupError, TypeError, ValueError)

_FORESTS = ("RandomForestClassifier", "ExtraTreesClassifier")  # By name: they are slow to import.

_Found = TypeVar("_Found")


class Calibration(NamedTuple):
    """How a classifier's scores become log odds: `slope * score + offset` (Platt scaling).

    Attributes:
        scorer: The estimator that gives the scores.
        slope: What a score is multiplied by.
        offset: What is then added.
    """

    scorer: Any
    slope: float = 1.0
    offset: float = 0.0


class RbfWeights(NamedTuple):
    """What a support vector machine with an RBF kernel has learnt.

    Attributes:
        vectors: Sparse, support vectors by input columns.
        gamma: How quickly the kernel falls with the squared distance.
        coefficients: Scores by support vectors. Two classes have one score.
        intercepts: One for each score.
    """

    vectors: Any
    gamma: float
    coefficients: Array
    intercepts: Array


def _none_if_unreadable(read: Callable[[Any], _Found]) -> Callable[[Any], _Found | None]:
    @wraps(read)
    def try_to_read(estimator: Any) -> _Found | None:
        try:
            return read(estimator)
        except UNREADABLE:
            return None

    return try_to_read


@_none_if_unreadable
def read_calibration(estimator: Any) -> Calibration | None:
    """Return how the estimator's scores become log odds, or None if that is unknown.

    An estimator that does not calibrate is its own scorer, and its scores are left as they are.
    """
    if type(estimator) is SVC and hasattr(estimator, "predict_proba"):
        return Calibration(estimator, -estimator._probA[0], estimator._probB[0])
    if type(estimator) is not CalibratedClassifierCV:
        return Calibration(estimator)

    if estimator.method != "sigmoid" or len(estimator.classes_) != 2:
        return None
    calibrated, *other_folds = estimator.calibrated_classifiers_
    if other_folds or not hasattr(calibrated.estimator, "decision_function"):
        return None
    sigmoid = calibrated.calibrators[0]
    return Calibration(calibrated.estimator, -sigmoid.a_, -sigmoid.b_)


@_none_if_unreadable
def read_linear_weights(estimator: Any) -> tuple[Array, Array]:
    """Return a linear model's coefficients and intercepts, or None if they are unknown."""
    return read_linear(estimator)


@_none_if_unreadable
def read_rbf_weights(estimator: Any) -> RbfWeights | None:
    """Return the weights of an `RbfSVM` or a two-class RBF `SVC`, or None if they are unknown."""
    if type(estimator) is RbfSVM:
        gamma = estimator.gamma_
    elif type(estimator) is SVC and estimator.kernel == "rbf" and len(estimator.classes_) == 2:
        gamma = estimator._gamma
    else:
        return None
    vectors = sparse.csr_matrix(estimator.support_vectors_)
    coefficients = sparse.csr_matrix(estimator.dual_coef_).toarray()
    return RbfWeights(vectors, gamma, coefficients, estimator.intercept_)


def ask_trees(estimator: Any, inputs: Any) -> Array | None:
    """Return a plain forest's probabilities, or None if its `predict_proba` must be asked.

    That method gives the same numbers, but spends longer on handing each tree to joblib than a
    tree needs for hundreds of documents.
    """
    kind = type(estimator)
    is_forest = kind.__name__ in _FORESTS and kind.__module__.startswith("sklearn.")
    if not is_forest or estimator.n_jobs not in (None, 1) or "predict_proba" in vars(estimator):
        return None
    try:
        checked = estimator._validate_X_predict(inputs)
        total = sum(member.tree_.predict(checked) for member in estimator.estimators_)
        return np.asarray(total / len(estimator.estimators_))
    except UNREADABLE:
        return None


@_none_if_unreadable
def read_idf(vectoriser: TfidfVectorizer) -> Array:
    """Return what the vectoriser multiplies each term's count by, or None if that is unknown."""
    n_terms = len(vectoriser.vocabulary_)
    if not vectoriser.use_idf:
        return np.ones(n_terms)
    return np.asarray(vectoriser.idf_).reshape(n_terms)


@_none_if_unreadable
def accepts_strings(estimator: Any) -> bool:
    """Return whether the estimator declares that it reads strings, or None if that is unknown."""
    return bool(estimator.__sklearn_tags__().input_tags.string)


def restore_idf(model: Any) -> None:
    """Give `idf_` to each `TfidfTransformer` in a model that scikit-learn saved before 1.5.

    It then kept those numbers in another field, and would now go without them in silence.
    """
    waiting = [model]
    seen = set()
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, list | tuple):
            waiting += part
        elif hasattr(part, "__dict__") and not callable(part):
            waiting += vars(part).values()
        if isinstance(part, TfidfTransformer) and "_idf_diag" in vars(part):
            vars(part).setdefault("idf_", part._idf_diag.diagonal())


def replace_penalty(estimator: Any) -> None:
    """Write the `penalty` of a logistic regression from before 1.8 as `l1_ratio`, as is now asked.

    Each fit would otherwise print two warnings.
    """
    ratios = {"l2": 0.0, "l1": 1.0}
    if type(estimator) is LogisticRegression and vars(estimator).get("penalty") in ratios:
        estimator.set_params(penalty="deprecated", l1_ratio=ratios[estimator.penalty])


def make_tfidf_transformer(
    idf: Array, *, sublinear: bool, norm: str | None
) -> TfidfTransformer | None:
    """Return a fitted transformer with this `idf_`, or None if scikit-learn would not heed it."""
    if not _heeds_given_idf():
        return None
    return _set_idf(TfidfTransformer(sublinear_tf=sublinear, norm=norm), idf)


def _set_idf(transformer: TfidfTransformer, idf: Array) -> TfidfTransformer:
    transformer.idf_ = idf
    transformer.n_features_in_ = len(idf)
    return transformer


@cache
def _heeds_given_idf() -> bool:
    """Try it once on a tiny matrix, because an `idf_` that is ignored raises no error."""
    try:
        transformer = _set_idf(TfidfTransformer(norm=None), np.array([2.0, 0.5]))
        weighed = transformer.transform(sparse.csr_matrix([[3.0, 8.0]]))
        return bool(weighed.toarray().tolist() == [[6.0, 4.0]])
    except UNREADABLE:
        return False
