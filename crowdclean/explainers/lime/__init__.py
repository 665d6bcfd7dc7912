"""LIME (Ribeiro, Singh and Guestrin 2016, algorithm 1): perturb, weigh, fit.

Features that can be dropped, such as words, are perturbed by masking. Features that always have
a value, such as columns, are perturbed by resampling.
"""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime import masking, resampling
from crowdclean.explainers.lime.masks import MOST_SWITCHES
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber, ResamplingPerturber


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return a LIME explanation of each document's predicted class."""
    if isinstance(perturber, ResamplingPerturber):
        return resampling.explain(perturber, options)
    return masking.explain(perturber, options)


def shortlist_features(perturber: Perturber, options: Options) -> dict[int, Array]:
    """Return, for each document, positions among its features that include the strongest ones."""
    rows = range(len(perturber))
    if isinstance(perturber, ResamplingPerturber):
        return dict.fromkeys(rows, np.arange(len(perturber.names)))
    return masking.shortlist(perturber, rows, MOST_SWITCHES, options)
