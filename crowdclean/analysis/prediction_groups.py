"""A view of a model as a whole: groups of predictions that rest on the same features."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from crowdclean.core.values import Array
from crowdclean.explainers.display import show_features
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.study_documents import explain_training_sample
from crowdclean.modalities.learner import TrainedModel
from crowdclean.settings import Wording

_N_DOCUMENTS = 300
_MOST_GROUPS = 8  # They are shared evenly among the predicted classes, but each gets at least one.
_LEAST_MEAN_GROUP_SIZE = 5
_MOST_PHRASES = 4


class _GroupRow(NamedTuple):
    predicted: str
    share: float
    reasons: list[str]


def group_predictions(model: TrainedModel) -> pd.DataFrame:
    """Explain a sample of the training documents, and return `group_explanations` of them."""
    return group_explanations(explain_training_sample(model, _N_DOCUMENTS))


def group_explanations(explanations: Iterable[Explanation]) -> pd.DataFrame:
    """Cluster explanations by their supporting features, within each predicted class.

    An explanation in which no feature supports the prediction is left out.

    Returns:
        A row for each group, by class and then largest first. `predicted` is the class, `share`
        is the group's share of all the grouped explanations, and `reasons` lists its strongest
        features in words.
    """
    support_by_label = defaultdict(list)
    for explanation in explanations:
        support = _phrase_supporting_features(explanation)
        if support:
            support_by_label[explanation.label].append(support)
    n_documents = sum(map(len, support_by_label.values()))

    rows = []
    for label, supports in support_by_label.items():
        vectoriser = DictVectorizer(sparse=False)
        vectors = normalize(vectoriser.fit_transform(supports))
        for members in _cluster(vectors, _MOST_GROUPS // len(support_by_label)):
            phrases = _name_strongest(members, vectoriser.feature_names_)
            rows.append(_GroupRow(label, len(members) / n_documents, phrases))
    rows.sort(key=lambda row: (row.predicted, -row.share))
    return pd.DataFrame(rows, columns=_GroupRow._fields)


def _phrase_supporting_features(explanation: Explanation) -> dict[str, float]:
    features = show_features(explanation, (), Wording()).values()
    return {feature.phrase: feature.weight for feature in features if feature.weight > 0}


def _cluster(vectors: Array, most_groups: int) -> list[Array]:
    """Split the rows of a matrix into groups by Ward's method."""
    n_groups = min(most_groups, len(vectors) // _LEAST_MEAN_GROUP_SIZE)
    if n_groups < 2:
        return [vectors]
    groups = AgglomerativeClustering(n_groups).fit_predict(vectors)
    return [vectors[groups == group] for group in np.unique(groups)]


def _name_strongest(members: Array, phrases: list[str]) -> list[str]:
    """Return the phrases with the most weight in a group. A tie goes to the earlier phrase."""
    strongest_first = np.argsort(-members.mean(axis=0), kind="stable")
    n_present = int(np.count_nonzero(members.any(axis=0)))
    n_named = min(_MOST_PHRASES, n_present)
    return [phrases[column] for column in strongest_first[:n_named]]
