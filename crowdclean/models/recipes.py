"""The unfitted estimator with which a researcher's fitted model is trained again."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from crowdclean.models.internals import replace_penalty
from crowdclean.models.pipelines import count_reading_steps, join_steps, unpack


def is_fitted(model: Any) -> bool:
    """Return whether a classifier has learnt its classes, so that a clone of it has none."""
    return hasattr(model, "classes_") and not hasattr(clone(model), "classes_")


def make_recipe(fitted: Any, classes: Mapping[str, str]) -> Any:
    """Return an unfitted copy of a model.

    Of a parameter search, it is the best estimator. A wrapper round a whole pipeline, such as a
    calibration, goes round the steps after the vectoriser, so that words can be weighed before it.

    Args:
        fitted: The model.
        classes: The study's class for each of its own, by which class weights are renamed.
    """
    recipe = _copy_unfitted(fitted)
    for part in (recipe, *recipe.get_params().values()):
        replace_penalty(part)
    renamed = {}
    for name, value in recipe.get_params().items():
        if name.endswith("class_weight") and isinstance(value, dict):
            renamed[name] = {classes.get(str(own), own): weight for own, weight in value.items()}
    return recipe.set_params(**renamed)


def _copy_unfitted(model: Any) -> Any:
    if isinstance(model, FrozenEstimator):
        return _copy_unfitted(model.estimator)
    if hasattr(model, "best_estimator_"):
        return _copy_unfitted(model.best_estimator_)
    steps = unpack(model)
    if steps != [model]:
        return join_steps([_copy_unfitted(step) for step in steps])

    recipe = clone(model)
    inner = getattr(recipe, "estimator", None)
    if not isinstance(inner, Pipeline | FrozenEstimator):
        return recipe
    steps = unpack(_copy_unfitted(model.estimator))
    n_reading = count_reading_steps(steps)
    recipe.set_params(estimator=join_steps(steps[n_reading:]))
    return join_steps([*steps[:n_reading], recipe])
