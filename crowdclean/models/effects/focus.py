"""Our effect: vetoed features go, and every other counts by its chance of being relevant.

Workers see a few hundred words, and a model has tens of thousands. So their votes are spread to
the words that they never saw.
"""

from collections.abc import Callable, Sequence

from crowdclean.core.votes import Decisions
from crowdclean.models.effects import remove
from crowdclean.models.effects.relevance import Description, learn_relevance
from crowdclean.models.effects.weighting import Weighting, compute_weights, list_evidence


def weigh(
    features: Sequence[str], decisions: Decisions, describe: Callable[[], Description]
) -> Weighting:
    """Return each feature's weight, from its own votes and from those on features like it."""
    evidence = list_evidence(features, decisions.evidence)
    if not (evidence.min() < 0 < evidence.max()):
        # With votes on one side only, nothing tells relevant features from the rest.
        return remove.weigh(features, decisions, describe)
    relevance, guesses = learn_relevance(describe(), evidence)
    return Weighting(compute_weights(evidence, guesses), decisions.evidence, relevance, guesses)
