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
from crowdclean.models.svm import RbfSVM, squash
from crowdclean.settings import Settings


def _make_forest() -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier()


_KINDS = {
    "logistic": lambda: LogisticRegression(C=10, class_weight="balanced", max_iter=1000),
    "svm": lambda: RbfSVM(C=10),
    "naive-bayes": lambda: MultinomialNB(alpha=0.1),
    "forest": _make_forest,
}


def build_estimator(settings: Settings, folder: Path) -> Any:
    """A new, unfitted estimator in which every unset `random_state` is the study's seed."""
    kind, params = settings.model.kind, settings.model.params
    if kind in _KINDS:
        estimator = _KINDS[kind]()
        for name in params.keys() - estimator.get_params().keys():
            raise ModelError(
                f"model.params: {kind} has no {name!r}. {suggest(name, estimator.get_params())}"
            )
        estimator.set_params(**params)
        if (
            kind == "logistic" and "alpha" in estimator.get_params()
        ):  # From scikit-learn 1.10, which retires C.
            strength = params.get(
                "alpha",
                1 / estimator.C if isinstance(estimator.C, int | float) and estimator.C else None,
            )
            estimator.set_params(alpha=strength, C=LogisticRegression().C)
    else:
        estimator = _call_user_function(kind, params, folder)
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unset, settings.seed % 2**32))


def _call_user_function(kind: str, params: dict[str, Any], folder: Path) -> Any:
    module, function = kind.split(":")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        return clone(getattr(importlib.import_module(module), function)(**params))
    except Exception as error:  # The user's own code may raise anything.
        raise ModelError(
            f"model.kind: {kind!r} gave no classifier ({type(error).__name__}: {error}). Put {module}.py beside "
            f"the study file or install it, and have {function}() return a scikit-learn classifier or pipeline."
        ) from error


def takes_text(estimator: Any) -> bool:
    """Whether it reads raw text: a pipeline does, unless it opens with one of scikit-learn's numeric steps."""
    if not isinstance(estimator, Pipeline):
        inner = getattr(estimator, "estimator", None)
        return (
            takes_text(inner)
            if inner is not None
            else bool(estimator.__sklearn_tags__().input_tags.string)
        )
    first = list_steps(estimator)[0]
    readers = (CountVectorizer, HashingVectorizer, FunctionTransformer, FeatureUnion)
    return isinstance(first, readers) or not type(first).__module__.startswith("sklearn.")


def list_steps(model: Any) -> list[Any]:
    """The steps of a pipeline and of those nested in it; anything else is one step."""
    if not isinstance(model, Pipeline):
        return [model]
    return [
        step
        for _, each in model.steps
        if each not in (None, "passthrough")
        for step in list_steps(each)
    ]


def transform(steps: list[Any], inputs: Any) -> Any:
    """The inputs after passing through these fitted steps."""
    for step in steps:
        inputs = step.transform(inputs)
    return inputs


def predict_probabilities(steps: list[Any], inputs: Any) -> Array:
    """One row an input and one column a class. A classifier with only scores has them squashed."""
    estimator, inputs = steps[-1], transform(steps[:-1], inputs)
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(inputs))
    if not hasattr(estimator, "decision_function"):
        raise ModelError(
            f"{type(estimator).__name__} gives neither probabilities nor scores. Use one that does."
        )
    return squash(np.asarray(estimator.decision_function(inputs)))
