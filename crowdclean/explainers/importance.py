"""How much a feature matters over many explanations."""

import math
from collections import defaultdict
from collections.abc import Iterable

from crowdclean.explainers.explanation import Explanation


def measure_importance(explanations: Iterable[Explanation]) -> dict[str, float]:
    """Return the square root of each feature's summed absolute weights.

    This is the global importance of Ribeiro, Singh and Guestrin (2016, section 4).
    """
    totals: defaultdict[str, float] = defaultdict(float)
    for explanation in explanations:
        for feature, weight in explanation.weights.items():
            totals[feature] += abs(weight)
    return {feature: math.sqrt(total) for feature, total in totals.items()}
