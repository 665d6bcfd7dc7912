"""LIME for tables. Each column is drawn on its own from the training rows, and a switch is on when a copy
falls in the same quartile or category as the explained row.

The copies do not depend on that row, so the model is asked about them once for all rows.
"""

import numpy as np

from crowdclean.core.seeds import stream
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime.surrogate import Surrogate, weigh_by_distance
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import ResamplingPerturber

_RIDGE = 1.0  # As in the `lime` package; it shrinks categories that few copies share.

# From the number of columns that differ, and the number of columns.
_DISTANCES = {
    "euclidean": lambda differing, n: np.sqrt(differing),
    "manhattan": lambda differing, n: differing,
    "cosine": lambda differing, n: 1 - np.sqrt(1 - differing / n),
}


def explain(perturber: ResamplingPerturber, options: Options) -> list[Explanation]:
    lime, n_columns = options.lime, len(perturber.names)
    probabilities, bins = perturber.resample(lime.samples, stream(options.seed, "rows"))
    answers = probabilities.T
    distances = _DISTANCES[lime.distance or "euclidean"](np.arange(n_columns + 1), n_columns)
    closeness = weigh_by_distance(distances, lime.kernel_width or 0.75 * np.sqrt(n_columns))
    explanations = []
    for row, own_bins in enumerate(perturber.find_own_bins().T):
        masks = (bins == own_bins[:, None]).astype(np.float32)
        surrogate = Surrogate(masks, closeness[n_columns - masks.sum(axis=0).astype(int)], _RIDGE)
        moments, squares = surrogate.summarise(answers[perturber.labels[[row]]], n_columns)
        chosen, weights, fidelity = surrogate.fit(
            moments[0], squares[0], n_columns, options.words, lime.selection
        )
        explanations.append(
            make_explanation(perturber, row, chosen, weights, options.words, fidelity=fidelity)
        )
    return explanations
