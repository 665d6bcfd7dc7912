"""LIME for tables. Each column is drawn on its own from the training rows, and a switch is on when a copy
falls in the same quartile or category as the explained row.

The copies do not depend on that row, so the model is asked about them once for all rows.
"""

import numpy as np

from crowdclean.core.seeds import stream
from crowdclean.explainers.explanation import Explanation, Options, make_explanation
from crowdclean.explainers.lime.surrogate import Surrogate, weigh_by_distance
from crowdclean.modalities.table.perturber import TablePerturber, draw_cells

_RIDGE = 1.0  # As in the `lime` package; it shrinks categories that few copies share.

# From the number of columns that differ, and the number of columns.
_DISTANCES = {
    "euclidean": lambda differing, n: np.sqrt(differing),
    "manhattan": lambda differing, n: differing,
    "cosine": lambda differing, n: 1 - np.sqrt(1 - differing / n),
}


def explain(perturber: TablePerturber, options: Options) -> list[Explanation]:
    lime, n_columns = options.lime, len(perturber.names)
    # Drawing without replacement for as long as the rows last takes some chance out of the weights.
    rng = stream(options.seed, "rows")
    drawn = np.array(
        [
            rng.permutation(np.resize(rng.permutation(len(perturber.train)), lime.samples))
            for _ in range(n_columns)
        ]
    )
    answers = perturber.predict(draw_cells(perturber.train, drawn)).T
    bins = np.take_along_axis(perturber.find_bins(perturber.train), drawn, axis=1)
    distances = _DISTANCES[lime.distance or "euclidean"](np.arange(n_columns + 1), n_columns)
    closeness = weigh_by_distance(distances, lime.kernel_width or 0.75 * np.sqrt(n_columns))
    explanations = []
    for row, own_bins in enumerate(perturber.find_bins(perturber.frame).T):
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
