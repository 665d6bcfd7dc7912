"""Whether a model takes notice of it when a word's value is scaled."""

from typing import Any

from sklearn.feature_extraction.text import TfidfTransformer

from crowdclean.models.branches import split_branches
from crowdclean.models.pipelines import find_word_steps, picks_columns, unpack

# These steps undo a word's scale, or take no notice of it. Other libraries' are known by name.
_BLIND_STEPS = ("StandardScaler", "MaxAbsScaler", "RobustScaler", "Binarizer", "BernoulliNB")
_TREES = ("Forest", "Tree", "Boost", "XGB", "LGBM")


def ignores_scale(estimator: Any, text: str) -> bool:
    """Return whether scaling a word has no proper effect, given the name of the column of texts."""
    for step in _list_steps_after_words(estimator, text):
        if type(step).__module__.startswith("sklearn.decomposition"):
            return False  # It mixes the words by their scale, and no later step can undo that.
        inner = step.get_params().values() if hasattr(step, "get_params") else ()
        if any(map(_is_blind, (step, *inner))):
            return True
    return False


def _list_steps_after_words(estimator: Any, text: str) -> list[Any]:
    joint_steps: list[Any] = []
    if picks_columns(estimator):
        estimator, _, joint_steps = split_branches(estimator, text)
    opening = find_word_steps(estimator)
    if opening is None:
        return unpack(estimator)
    return [*opening.later, *joint_steps]


def _is_blind(step: Any) -> bool:
    if isinstance(step, TfidfTransformer):
        return bool(step.sublinear_tf)  # The logarithm of a scaled count can be negative.
    name = type(step).__name__
    return name in _BLIND_STEPS or any(tree in name for tree in _TREES)
