"""The control: some of the document's features at random, with random weights."""

from crowdclean.core.seeds import stream
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    explanations = []
    for row in range(len(perturber)):
        features = perturber.list_features(row)
        weights = stream(options.seed, str(perturber.get_document(row))).normal(
            0, 0.1, len(features)
        )
        explanations.append(make_explanation(perturber, row, features, weights, options.words))
    return explanations
