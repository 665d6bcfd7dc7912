"""What each column does to a model: permutation importance and partial dependence."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.pipeline import Pipeline

from crowdclean.core.documents import TEST
from crowdclean.core.values import Array
from crowdclean.modalities.learner import TrainedModel

_MOST_IMPORTANCE_ROWS = 2000
_MOST_DEPENDENCE_ROWS = 500
_MOST_CATEGORIES = 8
_QUANTILES = np.linspace(0.05, 0.95, 12)


def measure_importances(model: TrainedModel) -> pd.DataFrame:
    """Return how far in-domain accuracy falls when each column is shuffled.

    Returns:
        The columns `feature` and `importance`, most important first. Ties keep the table's order.
    """
    rows = model.learner.sample_rows(TEST, _MOST_IMPORTANCE_ROWS)
    frame = model.read(TEST, rows)
    labels = np.array(model.learner.splits[TEST].labels)[rows]
    falls = permutation_importance(model.pipeline[1:], frame, labels, n_repeats=5, random_state=0)
    importances = pd.DataFrame({"feature": frame.columns, "importance": falls.importances_mean})
    return importances.sort_values("importance", ascending=False, kind="stable")


def measure_dependence(model: TrainedModel, features: list[str]) -> pd.DataFrame:
    """Return each class's mean probability when a column is set to one value in all test rows.

    Returns:
        The columns `feature`, `numeric`, `class`, `value` and `probability`. Of two classes, only
        the second has rows.
    """
    frame = model.read(TEST, model.learner.sample_rows(TEST, _MOST_DEPENDENCE_ROWS))
    points = []
    for feature in features:
        points += _trace_curves(model.pipeline[1:], frame, feature)
    return pd.DataFrame(points, columns=["feature", "numeric", "class", "value", "probability"])


def _trace_curves(pipeline: Pipeline, frame: pd.DataFrame, feature: str) -> list[dict[str, Any]]:
    is_numeric = pd.api.types.is_numeric_dtype(frame[feature])
    values = _choose_values(frame[feature].dropna(), is_numeric)
    dependence = partial_dependence(
        pipeline, frame, [feature], custom_values={feature: values}, method="brute"
    )
    curves = dependence["average"]
    labels = pipeline.classes_[-len(curves) :]  # Two classes have one curve, for the second.

    points = []
    for label, curve in zip(labels, curves, strict=True):
        about = {"feature": feature, "numeric": is_numeric, "class": str(label)}
        for value, probability in zip(values.tolist(), curve, strict=True):
            points.append({**about, "value": value, "probability": probability})
    return points


def _choose_values(cells: pd.Series, is_numeric: bool) -> Array:
    """Return the values to try: quantiles of numbers, or the commonest categories."""
    if not is_numeric:
        commonest = cells.value_counts().index[:_MOST_CATEGORIES]
        return np.array(sorted(commonest), dtype=object)
    if cells.empty:
        return np.zeros(1)
    return np.asarray(np.unique(cells.quantile(_QUANTILES)))
