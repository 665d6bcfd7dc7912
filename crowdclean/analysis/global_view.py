"""A model as a whole: groups of predictions made for the same reasons, and for tables what each column does."""

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction import DictVectorizer
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.preprocessing import normalize

from crowdclean.core.documents import TEST
from crowdclean.explainers.display import phrase
from crowdclean.rounds.summary import sketch
from crowdclean.settings import Wording
from crowdclean.study.prepared import Trained

_N_DOCUMENTS = 300
_N_GROUPS = 8


def group_predictions(model: Trained) -> pd.DataFrame:
    """Training documents clustered by their supporting reasons (Ward's method), within each predicted class."""
    cards = [
        card
        for card in sketch(model, _N_DOCUMENTS)
        if any(reason.weight > 0 for reason in card.reasons)
    ]
    labels, rows = sorted({card.label for card in cards}), []
    for label in labels:
        vectoriser = DictVectorizer(sparse=False)
        reasons = [
            {phrase(r, Wording()): r.weight for r in card.reasons if r.weight > 0}
            for card in cards
            if card.label == label
        ]
        vectors = normalize(vectoriser.fit_transform(reasons))
        n_groups = min(_N_GROUPS // len(labels), len(vectors) // 5)
        groups = (
            AgglomerativeClustering(n_groups).fit_predict(vectors)
            if n_groups > 1
            else np.zeros(len(vectors))
        )
        for members in (vectors[groups == group] for group in np.unique(groups)):
            strongest = np.argsort(-members.mean(axis=0), kind="stable")[
                : min(4, np.count_nonzero(members.any(axis=0)))
            ]
            rows.append(
                (
                    label,
                    len(members) / len(cards),
                    [vectoriser.feature_names_[column] for column in strongest],
                )
            )
    return pd.DataFrame(
        sorted(rows, key=lambda row: (row[0], -row[1])), columns=["predicted", "share", "reasons"]
    )


def measure_importances(model: Trained) -> pd.DataFrame:
    """How far in-domain accuracy falls when each column is shuffled, most first."""
    if model.classifier.is_empty:
        return pd.DataFrame(columns=["feature", "importance"])
    rows = model.learner.sample_rows(TEST, 2000)
    frame = model.classifier.read(TEST, rows)
    labels = np.array(model.learner.splits[TEST].labels)[rows]
    falls = permutation_importance(
        model.classifier.pipeline[1:], frame, labels, n_repeats=5, random_state=0
    ).importances_mean
    return pd.DataFrame({"feature": frame.columns, "importance": falls}).sort_values(
        "importance", ascending=False, kind="stable"
    )


def measure_dependence(model: Trained, features: list[str]) -> pd.DataFrame:
    """Each class's mean probability as one column is set to each of its values; of two classes, the second's."""
    pipeline, rows = model.classifier.pipeline[1:], []
    for feature in features:
        frame = model.classifier.read(TEST, model.learner.sample_rows(TEST, 500))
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
