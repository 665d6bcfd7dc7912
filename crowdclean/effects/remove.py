"""The paper's effect: vetoed features go, and all others stay as they are."""

from collections.abc import Callable, Sequence

import numpy as np

from crowdclean.effects.weighting import Weighting
from crowdclean.records import Array, Judgements


def weigh(features: Sequence[str], judgements: Judgements, describe: Callable[[], list[Array]]) -> Weighting:
    vetoed = set(judgements.vetoed)
    return Weighting(np.array([feature not in vetoed for feature in features], dtype=float))
