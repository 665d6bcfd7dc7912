"""No explanation: the control for all explainers."""

from dataclasses import replace

from crowdclean.core.seeds import make_rng
from crowdclean.explainers.building import make_empty_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.modalities.perturber import Perturber


def draw_features(perturber: Perturber, n_features: int, seed: int) -> list[Explanation]:
    """Return each document's prediction, with some of its features for workers to mark.

    The features are drawn by lot, and all have a weight of 0. They carry no conditions, because
    the document itself shows a column's value.
    """
    explanations = []
    for row in range(len(perturber)):
        names = sorted(perturber.names[feature] for feature in perturber.list_features(row))
        rng = make_rng(seed, str(perturber.get_document(row)))
        drawn = sorted(rng.permutation(len(names))[:n_features])
        weights = {names[position]: 0.0 for position in drawn}
        explanations.append(replace(make_empty_explanation(perturber, row), weights=weights))
    return explanations
