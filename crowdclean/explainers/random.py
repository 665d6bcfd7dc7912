"""Explanations that ignore the model, as a control for the other explainers."""

from crowdclean.core.seeds import make_rng
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber

_WEIGHT_DEVIATION = 0.1


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return some of each document's features at random, with random weights.

    The draw is seeded by the document's content, so it does not depend on the other documents.
    """
    explanations = []
    for row in range(len(perturber)):
        features = perturber.list_features(row)
        rng = make_rng(options.seed, str(perturber.get_document(row)))
        weights = rng.normal(0, _WEIGHT_DEVIATION, len(features))
        explanations.append(make_explanation(perturber, row, features, weights, options.words))
    return explanations
