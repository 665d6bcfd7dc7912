"""What each column does to a model: permutation importance and partial dependence."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.inspection import permutation_importance

from crowdclean.core.documents import TEST
from crowdclean.modalities.learner import TrainedModel
from crowdclean.modalities.table.values import as_constant
from crowdclean.models.classifier import Classifier

_MOST_IMPORTANCE_ROWS = 2000
_MOST_DEPENDENCE_ROWS = 500
_MOST_CATEGORIES = 8
_QUANTILES = np.linspace(0.05, 0.95, 12)
_DATE_QUANTILES = np.linspace(0.05, 0.95, 6)  # Each is a label on the chart's axis.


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
    classifier = Classifier.wrap(model.pipeline[1:])
    points = []
    for feature in features:
        points += _trace_curves(classifier, frame, feature)
    return pd.DataFrame(points, columns=["feature", "numeric", "class", "value", "probability"])


def _trace_curves(model: Classifier, frame: pd.DataFrame, feature: str) -> list[dict[str, Any]]:
    is_numeric = pd.api.types.is_numeric_dtype(frame[feature])
    values = _choose_values(frame[feature].dropna())
    copies = frame.iloc[np.tile(np.arange(len(frame)), len(values))].copy()
    copies[feature] = values.repeat(len(frame)).array
    means = model(copies).reshape(len(values), len(frame), -1).mean(axis=1)

    assert model.classes is not None
    curves = list(zip(model.classes, means.T, strict=True))
    if len(curves) == 2:
        del curves[0]  # It mirrors the second.
    points = []
    for label, curve in curves:
        about = {"feature": feature, "numeric": is_numeric, "class": str(label)}
        for value, probability in zip(values, curve, strict=True):
            points.append({**about, "value": _write_value(value), "probability": probability})
    return points


def _choose_values(cells: pd.Series) -> pd.Series:
    """Return the values to try: quantiles of numbers or dates, or the commonest categories."""
    if cells.empty:
        return pd.Series([0], dtype=cells.dtype)
    if pd.api.types.is_datetime64_any_dtype(cells):
        return cells.quantile(_DATE_QUANTILES, interpolation="nearest").drop_duplicates()
    if pd.api.types.is_numeric_dtype(cells):
        return cells.quantile(_QUANTILES).drop_duplicates()
    commonest = cells.value_counts().index[:_MOST_CATEGORIES]
    return pd.Series(sorted(commonest), dtype=object)


def _write_value(value: Any) -> Any:
    return as_constant(value) if isinstance(value, pd.Timestamp) else value
