"""From many workers' votes to one decision."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from crowdclean.core.errors import DataError, require_choice
from crowdclean.core.values import Array
from crowdclean.core.votes import Mark, Vote
from crowdclean.tasks.aggregation import dawid_skene, majority
from crowdclean.tasks.aggregation.ballots import Ballots, count_ballots

__all__ = ["AGGREGATIONS", "aggregate", "measure_reliability", "weigh_votes"]

# Each takes the votes to decide and the votes to learn from, and gives each task's support for each label.
AGGREGATIONS: dict[str, Callable[[Ballots, Ballots], Array]] = {
    "majority": majority.decide,
    "dawid-skene": dawid_skene.decide,
}
_VERDICTS = [Mark.KEEP.value, Mark.VETO.value]


def aggregate(frame: pd.DataFrame, method: str = "majority") -> pd.Series:
    """The crowd's label for each task, from the columns `task`, `worker` and `label`.

    A tie goes to the label that sorts first, so "keep" wins over "veto". The order of rows never matters.
    """
    require_choice("method", method, AGGREGATIONS)
    for column in ("task", "worker", "label"):
        if column not in frame:
            raise DataError(
                f"The votes have no column {column!r}. They need task, worker and label."
            )
    codes, names = zip(
        *(pd.factorize(frame[column], sort=True) for column in ("task", "worker", "label")),
        strict=True,
    )
    if (empty := np.flatnonzero(np.minimum.reduce(codes) < 0)).size:
        raise DataError(
            f"The votes, row {frame.index[empty[0]]}: a cell is empty. Fill it in or remove the row."
        )
    winners = np.array([], dtype=int)
    if len(frame):
        ballots = count_ballots(*codes, n_workers=len(names[1]), n_labels=len(names[2]))
        winners = AGGREGATIONS[method](ballots, ballots).round(9).argmax(axis=1)
    return pd.Series(names[2].take(winners), index=pd.Index(names[0], name="task"), name="label")


def weigh_votes(votes: Sequence[Vote], arm_votes: Sequence[Vote], method: str) -> dict[str, float]:
    """For each feature in one model's votes, the belief that it should be kept.

    The arm's votes only tell how reliable each worker is, so no path takes over another's decisions.
    """
    if not votes:
        return {}
    workers = sorted({vote.worker for vote in (*votes, *arm_votes)})
    features, ballots = _encode(votes, workers)
    support = AGGREGATIONS[method](ballots, _encode(arm_votes or votes, workers)[1])
    return dict(zip(features, support[:, 0].round(9).tolist(), strict=True))


def measure_reliability(votes: Sequence[Vote]) -> dict[str, float]:
    """Each worker's chance of voting with the likely truth, averaged over keeping and vetoing: 0.5 is guessing."""
    workers = sorted({vote.worker for vote in votes})
    if not workers:
        return {}
    confusion, _ = dawid_skene.learn(_encode(votes, workers)[1])
    return dict(zip(workers, (confusion.trace(axis1=1, axis2=2) / 2).tolist(), strict=True))


def _encode(votes: Sequence[Vote], workers: list[str]) -> tuple[list[str], Ballots]:
    voters, features, verdicts = (
        np.array(column, dtype=object) for column in zip(*votes, strict=True)
    )
    tasks, names = pd.factorize(features, sort=True)
    codes = pd.Index(workers).get_indexer(voters), pd.Index(_VERDICTS).get_indexer(verdicts)
    return names.tolist(), count_ballots(
        tasks, *codes, n_workers=len(workers), n_labels=len(_VERDICTS)
    )
