"""Votes as one sparse matrix, which is the form that every aggregation takes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from crowdclean.core.values import Array
from crowdclean.core.votes import Mark, Vote

MARKS = [Mark.KEEP.value, Mark.VETO.value]  # The labels of a study's votes, in order.


class Ballots(NamedTuple):
    """Which label each worker gave to each item.

    A worker has one vote on an item. If they judged it several times, as they can in several
    tasks, that vote is divided among the labels that they gave.

    Attributes:
        counts: A sparse matrix with a row for each item, and a column for each pair of a worker
            and a label. The column of worker `w` and label `k` is `w * n_labels + k`.
        n_labels: The number of labels that a worker could give.
    """

    counts: Any
    n_labels: int

    def count_voters(self) -> Array:
        """Return the number of workers who voted on each item."""
        return np.asarray(self.counts.sum(axis=1)).ravel().round()

    def select_shared(self) -> "Ballots":
        """Return the ballots of the items on which two or more workers voted."""
        return Ballots(self.counts[self.count_voters() > 1], self.n_labels)


def count_ballots(
    items: Array, workers: Array, labels: Array, *, n_workers: int, n_labels: int
) -> Ballots:
    """Return the ballots for three arrays that give each vote's item, worker and label.

    All three are numbered from 0. Every item needs a vote, but a worker or a label may have none.
    """
    columns = workers * n_labels + labels
    shape = (items.max() + 1, n_workers * n_labels)
    counts = sparse.csr_matrix((np.ones(len(items)), (items, columns)), shape=shape)
    counts.data /= _total_by_item_and_worker(counts, n_labels)
    return Ballots(counts, n_labels)


def _total_by_item_and_worker(counts: Any, n_labels: int) -> Array:
    """Return, for each stored count, the total of its worker's counts on its item."""
    # The counts are sorted by row and then by column, so those that belong together are adjacent.
    is_first = np.diff(counts.indices // n_labels, prepend=-1) != 0
    is_first[counts.indptr[:-1]] = True
    groups = is_first.cumsum() - 1
    return np.asarray(np.bincount(groups, weights=counts.data)[groups])


def list_workers(votes: Iterable[Vote]) -> list[str]:
    """Return the workers who cast these votes, sorted."""
    return sorted({vote.worker for vote in votes})


def encode_votes(votes: Sequence[Vote], workers: list[str]) -> tuple[list[str], Ballots]:
    """Return the features that were voted on, sorted, and ballots with a row for each of them."""
    columns = zip(*votes, strict=True)
    voters, features, marks = (np.array(column, dtype=object) for column in columns)
    item_codes, items = pd.factorize(features, sort=True)
    worker_codes = pd.Index(workers).get_indexer(voters)
    label_codes = pd.Index(MARKS).get_indexer(marks)
    ballots = count_ballots(
        item_codes, worker_codes, label_codes, n_workers=len(workers), n_labels=len(MARKS)
    )
    return items.tolist(), ballots
