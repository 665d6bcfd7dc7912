"""What an effect returns: how much each feature counts in a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from scipy.special import expit

from crowdclean.core.values import Array
from crowdclean.models.effects.relevance import Description, Relevance

_LEAST_WEIGHT = 0.1  # Only a veto removes a feature altogether.


@dataclass(frozen=True)
class Weighting:
    """The weights of the training documents' features, and the means to weigh any other.

    Attributes:
        weights: One for each training feature, from 0 to 1.
        evidence: The evidence from the votes, by feature, as in `Decisions`.
        relevance: What was learnt from the votes about features in general, if anything.
        guesses: With `relevance`, the log odds that it gives each training feature. They leave
            the feature's own votes out.
    """

    weights: Array
    evidence: Mapping[str, float] = field(default_factory=dict)
    relevance: Relevance | None = None
    guesses: Array | None = None

    def weigh_unseen(self, features: Sequence[str], description: Description) -> Array:
        """Return weights for features that the training documents lack."""
        guesses = None
        if self.relevance:
            guesses = self.relevance.guess(description)
        return compute_weights(list_evidence(features, self.evidence), guesses)


def list_evidence(features: Sequence[str], evidence: Mapping[str, float]) -> Array:
    """Return the evidence for each of these features, or zero if it has none."""
    return np.fromiter(map(evidence.get, features, repeat(0.0)), float, len(features))


def compute_weights(evidence: Array, guesses: Array | None) -> Array:
    """Return 0 for a vetoed feature. Any other gets its chance of being relevant, or else 1."""
    weights = np.ones(len(evidence))
    if guesses is not None:
        # Rounding hides the last digits, which depend on the order of a matrix library's sums.
        weights = expit(guesses + evidence).clip(_LEAST_WEIGHT).round(6)
    weights[evidence < 0] = 0
    return weights
