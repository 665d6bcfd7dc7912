"""LIME for features that always have a value, such as the columns of a table.

Each column of a copy is drawn on its own from the training rows. A column's switch is on if the
copy falls into the same bin (a quartile or a category) as the explained row.

The copies do not depend on that row, so the model is asked about them once for all rows. Only
the masks differ from row to row.
"""

from collections.abc import Callable

import numpy as np

from crowdclean.core.seeds import make_rng
from crowdclean.core.values import Array
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime.selection import select_switches
from crowdclean.explainers.lime.surrogate import Surrogate, weigh_by_distance
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import ResamplingPerturber
from crowdclean.settings import Lime

# These three are as in the `lime` package.
_RIDGE = 1.0  # It shrinks the weight of a category that few copies share.
_DEFAULT_DISTANCE = "euclidean"
_KERNEL_WIDTH_FACTOR = 0.75

# A copy's distance from the explained row, given how many of the columns differ.
_DISTANCES: dict[str, Callable[[Array, int], Array]] = {
    "euclidean": lambda n_differing, n_columns: np.sqrt(n_differing),
    "manhattan": lambda n_differing, n_columns: n_differing,
    "cosine": lambda n_differing, n_columns: 1 - np.sqrt(1 - n_differing / n_columns),
}


def explain(perturber: ResamplingPerturber, options: Options) -> list[Explanation]:
    """Return a LIME explanation of each row, from copies drawn from the training rows."""
    rng = make_rng(options.seed, "rows")
    probabilities, copy_bins = perturber.resample(options.lime.samples, rng)
    answers_by_class = probabilities.T
    n_columns = len(perturber.names)
    kernel = _tabulate_kernel(n_columns, options.lime)

    explanations = []
    for row, own_bins in enumerate(perturber.find_own_bins().T):
        masks = (copy_bins == own_bins[:, None]).astype(np.float32)
        n_differing = n_columns - masks.sum(axis=0).astype(int)
        surrogate = Surrogate(masks, kernel[n_differing], _RIDGE)
        answers = answers_by_class[[perturber.labels[row]]]
        [moments], [sum_of_squares] = surrogate.summarise(answers, n_columns)
        columns = select_switches(surrogate, moments, n_columns, options)
        weights, fidelity = surrogate.fit(columns, moments, sum_of_squares)
        explanations.append(
            make_explanation(perturber, row, columns, weights, options.words, fidelity=fidelity)
        )
    return explanations


def _tabulate_kernel(n_columns: int, settings: Lime) -> Array:
    """Return the weight of a copy that differs in 0, 1, 2 and so on up to all of the columns."""
    measure_distance = _DISTANCES[settings.distance or _DEFAULT_DISTANCE]
    distances = measure_distance(np.arange(n_columns + 1), n_columns)
    kernel_width = settings.kernel_width or _KERNEL_WIDTH_FACTOR * np.sqrt(n_columns)
    return weigh_by_distance(distances, kernel_width)
