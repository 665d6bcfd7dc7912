"""The paper's effect: vetoed features go, and all others stay as they are."""

from collections.abc import Callable, Sequence

import numpy as np

from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions
from crowdclean.models.effects.weighting import Weighting


def weigh(
    features: Sequence[str], decisions: Decisions, describe: Callable[[], list[Array]]
) -> Weighting:
    """Return 0 for each vetoed feature, and 1 for every other."""
    vetoed = set(decisions.vetoed)
    return Weighting(np.array([feature not in vetoed for feature in features], dtype=float))
