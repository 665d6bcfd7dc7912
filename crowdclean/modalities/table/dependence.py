"""What each column does to a model: permutation importance and partial dependence."""

import numpy as np
import pandas as pd
from sklearn.inspection import partial_dependence, permutation_importance

from crowdclean.core.documents import TEST
from crowdclean.modalities.learner import TrainedModel


def measure_importances(model: TrainedModel) -> pd.DataFrame:
    """How far in-domain accuracy falls when each column is shuffled, most first."""
    rows = model.learner.sample_rows(TEST, 2000)
    frame = model.read(TEST, rows)
    labels = np.array(model.learner.splits[TEST].labels)[rows]
    falls = permutation_importance(
        model.pipeline[1:], frame, labels, n_repeats=5, random_state=0
    ).importances_mean
    return pd.DataFrame({"feature": frame.columns, "importance": falls}).sort_values(
        "importance", ascending=False, kind="stable"
    )


def measure_dependence(model: TrainedModel, features: list[str]) -> pd.DataFrame:
    """Each class's mean probability as one column is set to each of its values; of two classes, the second's."""
    pipeline, rows = model.pipeline[1:], []
    for feature in features:
        frame = model.read(TEST, model.learner.sample_rows(TEST, 500))
        cells = frame[feature].dropna()
        if numeric := pd.api.types.is_numeric_dtype(cells):
            grid = (
                np.unique(cells.quantile(np.linspace(0.05, 0.95, 12)))
                if len(cells)
                else np.zeros(1)
            )
        else:
            grid = np.array(sorted(cells.value_counts().index[:8]), dtype=object)
        averages = partial_dependence(
            pipeline, frame, [feature], custom_values={feature: grid}, method="brute"
        )["average"]
        for label, curve in zip(pipeline.classes_[-len(averages) :], averages, strict=True):
            rows += [
                (feature, numeric, str(label), value, mean)
                for value, mean in zip(grid.tolist(), curve, strict=True)
            ]
    return pd.DataFrame(rows, columns=["feature", "numeric", "class", "value", "probability"])
