"""What an effect returns: how much each feature counts in a model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from scipy.special import expit

from crowdclean.core.values import Array
from crowdclean.models.effects.relevance import Description, Relevance

_LEAST_WEIGHT = 0.1  # Where features can be scaled, only a veto removes one altogether.

# After a few votes hardly any word is likely to be relevant, and a model still needs some to read.
_LEAST_SHARE_KEPT = 0.02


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


def round_weights(evidence: Array, guesses: Array) -> Array:
    """Return weights of 0 or 1, for a model that takes no notice of scale.

    A feature stays if the votes speak for it, if it is more likely relevant than not, or if it is
    among the likeliest few. Equally likely features share their fate.
    """
    is_allowed = evidence >= 0
    if not is_allowed.any():
        return np.zeros(len(evidence))
    log_odds = (guesses + evidence).round(6)
    ranked = np.sort(log_odds[is_allowed])
    n_least = math.ceil(_LEAST_SHARE_KEPT * len(ranked))
    is_likely = log_odds >= min(0, ranked[-n_least])
    return np.asarray(is_allowed & (is_likely | (evidence > 0)), dtype=float)
