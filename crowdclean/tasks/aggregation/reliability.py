"""How reliable a worker is, judged only by the votes of others on the same features."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from crowdclean.core.values import Array
from crowdclean.core.votes import Vote
from crowdclean.tasks.aggregation import dawid_skene
from crowdclean.tasks.aggregation.ballots import Ballots, encode_votes, list_workers

# A figure needs this many features that the others would keep, and as many that they would veto.
# A feature counts for less than one as far as the others leave it in doubt.
MIN_EVIDENCE = 5


class Reliability(NamedTuple):
    """How one worker's votes compare with those of the others.

    Attributes:
        value: The share of features on which they voted as the others did. It is the mean of the
            share among features that the others keep and that among features that they veto. So
            0.5 is guessing, or giving every feature the same answer. It is None if the others
            judged too few features of either kind.
        n_compared: The number of their features that someone else judged too.
    """

    value: float | None
    n_compared: int


class _Comparison(NamedTuple):
    """`agreement[given, likely]` adds up a worker's labels against the others' likely label."""

    agreement: Array
    n_compared: int


def measure_reliability(arms: Iterable[Sequence[Vote]]) -> dict[str, Reliability]:
    """Return the reliability of each worker who has a vote.

    Args:
        arms: For each arm its keeps and vetoes, as `select_opinions` gives them. A vote is
            compared only within its arm, and then a worker's comparisons are pooled.
    """
    comparisons = defaultdict(list)
    for votes in filter(None, arms):
        workers = list_workers(votes)
        _, ballots = encode_votes(votes, workers)
        for worker, comparison in zip(workers, _compare_workers(ballots), strict=True):
            comparisons[worker].append(comparison)
    return {worker: _pool(found) for worker, found in comparisons.items()}


def _compare_workers(ballots: Ballots) -> Iterator[_Comparison]:
    """Set each worker in turn against the others, who count by Dawid and Skene's weights."""
    confusion, _ = dawid_skene.learn(ballots)
    # The log odds that each worker's vote for each label adds to the second label.
    pulls = np.log(confusion[:, :, 1] / confusion[:, :, 0])
    shared = ballots.select_shared().counts.tocsc()
    total_pull = shared @ pulls.ravel()
    for worker, own_pulls in enumerate(pulls):
        own = shared[:, 2 * worker : 2 * worker + 2].toarray()
        # From -1 if the others are sure of the first label to 1 if they are sure of the second.
        leaning = np.tanh((total_pull - own @ own_pulls) / 2)
        likely = np.column_stack([-leaning, leaning]).clip(min=0)
        yield _Comparison(own.T @ likely, round(own.sum()))


def _pool(comparisons: Sequence[_Comparison]) -> Reliability:
    agreement = np.sum([comparison.agreement for comparison in comparisons], axis=0)
    n_compared = sum(comparison.n_compared for comparison in comparisons)
    evidence = agreement.sum(axis=0)
    if evidence.min() < MIN_EVIDENCE:
        return Reliability(None, n_compared)
    return Reliability(float(np.mean(agreement.diagonal() / evidence)), n_compared)
