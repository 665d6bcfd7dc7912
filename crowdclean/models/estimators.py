"""The scikit-learn estimator that a study file describes, and its probabilities."""

import importlib
import sys
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer

from crowdclean.core.errors import ModelError, suggest
from crowdclean.core.values import Array
from crowdclean.models.internals import accepts_strings
from crowdclean.models.svm import RbfSVM, convert_scores_to_probabilities
from crowdclean.settings import Settings

# The steps of scikit-learn's own with which a pipeline of raw text can open.
_TEXT_READERS = (CountVectorizer, HashingVectorizer, FunctionTransformer, FeatureUnion)


def _make_forest() -> Any:
    from sklearn.ensemble import RandomForestClassifier  # Slow to import, and seldom needed.

    return RandomForestClassifier()


_KINDS = {
    "logistic": lambda: LogisticRegression(C=10, class_weight="balanced", max_iter=1000),
    "svm": lambda: RbfSVM(C=10),
    "naive-bayes": lambda: MultinomialNB(alpha=0.1),
    "forest": _make_forest,
}


def build_estimator(settings: Settings, folder: Path) -> Any:
    """Return a new, unfitted estimator in which every unset `random_state` is the study's seed.

    Args:
        settings: The study's settings, whose `model` describes the estimator.
        folder: Where a researcher's own module may be. It is then added to `sys.path`.

    Raises:
        ModelError: A parameter is unknown, or the researcher's function gave no estimator.
    """
    model = settings.model
    if model.kind in _KINDS:
        estimator = build_known_kind(model.kind, model.params)
    else:
        estimator = _call_user_function(model.kind, model.params, folder)

    seeds = {}
    for name, value in estimator.get_params().items():
        if name.endswith("random_state") and value is None:
            seeds[name] = settings.seed % 2**32
    return estimator.set_params(**seeds)


def build_known_kind(kind: str, params: dict[str, Any]) -> Any:
    """Return a new estimator of one of our own kinds, with `params` over its defaults."""
    estimator = _KINDS[kind]()
    known = estimator.get_params()
    for name in params:
        if name not in known:
            raise ModelError(f"model.params: {kind} has no {name!r}. {suggest(name, known)}")
    estimator.set_params(**params)
    if kind == "logistic" and "alpha" in known:
        _replace_c_by_alpha(estimator, params)
    return estimator


def _replace_c_by_alpha(estimator: LogisticRegression, params: dict[str, Any]) -> None:
    """From version 1.10, scikit-learn wants the penalty's strength as `alpha`, which is 1 / C."""
    alpha = None
    if "alpha" in params:
        alpha = params["alpha"]
    elif isinstance(estimator.C, int | float) and estimator.C:
        alpha = 1 / estimator.C
    estimator.set_params(alpha=alpha, C=LogisticRegression().C)


def _call_user_function(kind: str, params: dict[str, Any], folder: Path) -> Any:
    module, function = kind.split(":")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        make_estimator = getattr(importlib.import_module(module), function)
        return clone(make_estimator(**params))
    except Exception as error:  # The user's own code may raise anything.
        raise ModelError(
            f"model.kind: {kind!r} gave no classifier ({type(error).__name__}: {error}). "
            f"Put {module}.py beside the study file or install it, "
            f"and have {function}() return a scikit-learn classifier or pipeline."
        ) from error


def takes_text(estimator: Any) -> bool:
    """Return whether the estimator reads raw text rather than a matrix of numbers.

    A pipeline does, unless it opens with one of scikit-learn's numeric steps. A wrapper, such as
    a parameter search, does if the estimator inside it does.
    """
    if isinstance(estimator, Pipeline):
        first = list_steps(estimator)[0]
        is_scikit_learns = type(first).__module__.startswith("sklearn.")
        return isinstance(first, _TEXT_READERS) or not is_scikit_learns
    wrapped = getattr(estimator, "estimator", None)
    if wrapped is not None:
        return takes_text(wrapped)
    return bool(accepts_strings(estimator))


def list_steps(model: Any) -> list[Any]:
    """Return the steps of a pipeline and of those nested in it. Any other model is one step."""
    if not isinstance(model, Pipeline):
        return [model]
    steps = []
    for _, step in model.steps:
        if step not in (None, "passthrough"):
            steps += list_steps(step)
    return steps


def transform(steps: list[Any], inputs: Any) -> Any:
    """Return the inputs after they have passed through these fitted steps."""
    for step in steps:
        inputs = step.transform(inputs)
    return inputs


def predict_probabilities(steps: list[Any], inputs: Any) -> Array:
    """Return the probabilities that these fitted steps give: inputs by classes.

    For an estimator that has only scores, they are the softmax of the scores.

    Raises:
        ModelError: The last step has neither probabilities nor scores.
    """
    estimator = steps[-1]
    matrix = transform(steps[:-1], inputs)
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(matrix))
    if hasattr(estimator, "decision_function"):
        return convert_scores_to_probabilities(np.asarray(estimator.decision_function(matrix)))
    raise ModelError(
        f"{type(estimator).__name__} gives neither probabilities nor scores. Use one that does."
    )
