"""Votes as one sparse matrix, which is the form that every aggregation takes."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from crowdclean.core.values import Array


class Ballots(NamedTuple):
    """How often each worker gave each label to each item.

    Attributes:
        counts: A sparse matrix with a row for each item, and a column for each pair of a worker
            and a label. The column of worker `w` and label `k` is `w * n_labels + k`.
        n_labels: The number of labels that a worker could give.
    """

    counts: Any
    n_labels: int


def count_ballots(
    items: Array, workers: Array, labels: Array, *, n_workers: int, n_labels: int
) -> Ballots:
    """Return the ballots for three arrays that give each vote's item, worker and label.

    All three are numbered from 0. Every item needs a vote, but a worker or a label may have none.
    """
    columns = workers * n_labels + labels
    shape = (items.max() + 1, n_workers * n_labels)
    counts = sparse.csr_matrix((np.ones(len(items)), (items, columns)), shape=shape)
    return Ballots(counts, n_labels)
