"""The majority vote, in which every worker counts the same."""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.core.votes import MARK_EVIDENCE
from crowdclean.tasks.aggregation.ballots import Ballots


def decide(ballots: Ballots, evidence: Ballots | None = None) -> Array:
    """Return each label's share of each item's votes, as items by labels.

    The evidence is ignored, because the majority learns nothing about the workers.
    """
    n_workers = ballots.counts.shape[1] // ballots.n_labels
    column_labels = np.tile(np.eye(ballots.n_labels), (n_workers, 1))
    totals = ballots.counts @ column_labels
    return np.asarray(totals / totals.sum(axis=1, keepdims=True))


def weigh_workers(evidence: Ballots) -> Array:
    """Return the same log odds for every worker and label."""
    n_workers = evidence.counts.shape[1] // evidence.n_labels
    return np.full((n_workers, evidence.n_labels), MARK_EVIDENCE)
