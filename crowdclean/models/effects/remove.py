"""The paper's effect: vetoed features go, and all others stay as they are."""

from collections.abc import Callable, Sequence

from crowdclean.core.votes import Decisions
from crowdclean.models.effects.relevance import Description
from crowdclean.models.effects.weighting import Weighting, compute_weights, list_evidence


def weigh(
    features: Sequence[str], decisions: Decisions, describe: Callable[[], Description] | None = None
) -> Weighting:
    """Return 0 for each vetoed feature, and 1 for every other. None needs describing."""
    evidence = list_evidence(features, decisions.evidence)
    return Weighting(compute_weights(evidence, None), decisions.evidence)
