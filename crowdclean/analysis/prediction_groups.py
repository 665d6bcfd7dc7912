"""A model as a whole: groups of predictions that are made for the same reasons."""

from collections import defaultdict

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from crowdclean.explainers.display import show_features
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.study_documents import explain_training_sample
from crowdclean.modalities.learner import TrainedModel
from crowdclean.settings import Wording

_N_DOCUMENTS = 300
_N_GROUPS = 8


def group_predictions(model: TrainedModel) -> pd.DataFrame:
    """Training documents clustered by their supporting reasons (Ward's method), within each predicted class."""
    reasons_by_label = defaultdict(list)
    for explanation in explain_training_sample(model, _N_DOCUMENTS):
        if supporting := _phrase_supporting_features(explanation):
            reasons_by_label[explanation.label].append(supporting)
    n_documents = sum(map(len, reasons_by_label.values()))
    labels, rows = sorted(reasons_by_label), []
    for label in labels:
        vectoriser = DictVectorizer(sparse=False)
        reasons = reasons_by_label[label]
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
                    len(members) / n_documents,
                    [vectoriser.feature_names_[column] for column in strongest],
                )
            )
    return pd.DataFrame(
        sorted(rows, key=lambda row: (row[0], -row[1])), columns=["predicted", "share", "reasons"]
    )


def _phrase_supporting_features(explanation: Explanation) -> dict[str, float]:
    features = show_features(explanation, (), Wording()).values()
    return {feature.phrase: feature.weight for feature in features if feature.weight > 0}
