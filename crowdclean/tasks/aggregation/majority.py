"""Every worker counts the same."""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.tasks.aggregation.ballots import Ballots


def decide(ballots: Ballots, evidence: Ballots | None = None) -> Array:
    """Each label's share of each task's votes."""
    n_workers = ballots.counts.shape[1] // ballots.n_labels
    totals = ballots.counts @ np.tile(np.eye(ballots.n_labels), (n_workers, 1))
    return np.asarray(totals / totals.sum(axis=1, keepdims=True))
