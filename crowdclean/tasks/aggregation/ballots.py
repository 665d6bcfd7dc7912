"""Votes as one sparse matrix."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from crowdclean.core.values import Array


class Ballots(NamedTuple):
    counts: Any  # Tasks by (worker, label) pairs: worker w's vote for label l is in column w × n_labels + l.
    n_labels: int


def count_ballots(
    tasks: Array, workers: Array, labels: Array, *, n_workers: int, n_labels: int
) -> Ballots:
    """Ballots from one number for each vote's task, worker and label."""
    shape = (tasks.max() + 1, n_workers * n_labels)
    return Ballots(
        sparse.csr_matrix((np.ones(len(tasks)), (tasks, workers * n_labels + labels)), shape=shape),
        n_labels,
    )
