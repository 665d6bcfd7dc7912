"""Asking one fitted estimator for its probabilities and its predicted classes."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.models.internals import ask_trees
from crowdclean.models.svm import convert_scores_to_probabilities

_KNOWN_LIBRARIES = ("sklearn.", "imblearn.", "crowdclean.")

# These always predict their likeliest class, so they need not be asked twice. They are given by
# name because the forest is slow to import.
_PREDICT_THE_LIKELIEST = frozenset(
    {"LogisticRegression", "MultinomialNB", "ComplementNB", "RandomForestClassifier", "RbfSVM"}
)
# Where scikit-learn's wrappers keep the estimator whose scores they pass on.
_INNER_ESTIMATORS = frozenset({"best_estimator_", "final_estimator_", "estimator_", "estimator"})


def ask_for_probabilities(estimator: Any, inputs: Any) -> Array:
    """Return an estimator's probabilities or, if it has only scores, their softmax."""
    from_trees = ask_trees(estimator, inputs)
    if from_trees is not None:
        return from_trees
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(inputs))
    if not hasattr(estimator, "decision_function"):
        raise ModelError(
            f"{type(estimator).__name__} gives neither probabilities nor scores. Use one that does."
        )
    scores = _make_score_by_class(estimator).decision_function(inputs)
    return convert_scores_to_probabilities(np.asarray(scores))


def _make_score_by_class(estimator: Any) -> Any:
    """Return a copy in which an SVM that scores pairs of classes scores each class instead.

    That needs no refitting. The SVM may be the estimator, or lie inside it.
    """
    if not isinstance(estimator, BaseEstimator):
        return estimator
    estimator = copy(estimator)
    fields = vars(estimator)
    if fields.get("decision_function_shape") == "ovo":
        fields["decision_function_shape"] = "ovr"
    if isinstance(estimator, Pipeline):
        name, last_step = estimator.steps[-1]
        estimator.steps = [*estimator.steps[:-1], (name, _make_score_by_class(last_step))]
    for name in _INNER_ESTIMATORS.intersection(fields):
        fields[name] = _make_score_by_class(fields[name])
    return estimator


def must_be_asked_for_labels(estimator: Any) -> bool:
    """Return whether the estimator could predict another class than its likeliest."""
    if not hasattr(estimator, "predict") or not hasattr(estimator, "classes_"):
        return False
    kind = type(estimator)
    return kind.__name__ not in _PREDICT_THE_LIKELIEST or not is_known(kind)


def ask_for_labels(estimator: Any, inputs: Any) -> Array:
    """Return the position in `classes_` of each class that the estimator predicts."""
    classes = np.asarray(estimator.classes_, dtype=object).tolist()
    positions = {name: position for position, name in enumerate(classes)}
    predicted = np.asarray(estimator.predict(inputs), dtype=object).ravel().tolist()
    for name in predicted:
        if name not in positions:
            raise ModelError(
                f"The model predicted {name!r}, which is not one of its classes_ {classes}. "
                "Have predict return one of those for each document."
            )
    return np.array([positions[name] for name in predicted])


def is_known(class_or_method: Any) -> bool:
    """Return whether it comes from a library whose ways we know, and is no researcher's own."""
    return str(getattr(class_or_method, "__module__", "")).startswith(_KNOWN_LIBRARIES)
