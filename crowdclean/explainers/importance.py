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


def rank_by_importance(explanations: Iterable[Explanation]) -> dict[str, float]:
    """Return each feature's importance, strongest first and in a tie by name."""
    importance = measure_importance(explanations)
    ranked = sorted(importance, key=lambda feature: (-importance[feature], feature))
    return {feature: importance[feature] for feature in ranked}
