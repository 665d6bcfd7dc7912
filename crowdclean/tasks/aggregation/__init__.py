"""Turning many workers' votes on an item into one decision."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from crowdclean.core.errors import DataError, require_choice
from crowdclean.core.values import Array
from crowdclean.core.votes import Mark, Vote
from crowdclean.tasks.aggregation import dawid_skene, majority
from crowdclean.tasks.aggregation.ballots import Ballots, count_ballots

__all__ = ["AGGREGATIONS", "aggregate", "measure_reliability", "weigh_votes"]

# An aggregation takes the votes to decide, and the votes from which to learn about the workers.
# It returns the support for each label, as items by labels. Each row sums to 1.
AGGREGATIONS: dict[str, Callable[[Ballots, Ballots], Array]] = {
    "majority": majority.decide,
    "dawid-skene": dawid_skene.decide,
}

_COLUMNS = ["task", "worker", "label"]
_MARKS = [Mark.KEEP.value, Mark.VETO.value]
_DECIMALS = 9  # Support is rounded, so that floating-point error cannot break a tie.


def aggregate(frame: pd.DataFrame, method: str = "majority") -> pd.Series:
    """Return the crowd's label for each item that workers have voted on.

    A tie goes to the label that sorts first, so "keep" wins over "veto". The order of the rows
    never matters.

    Args:
        frame: One row for each vote, with the columns `task` (the item that was voted on),
            `worker` and `label`. There may be any number of different labels.
        method: "majority" counts every worker the same. "dawid-skene" learns from all the votes
            how reliable each worker is, and counts the reliable ones for more.

    Returns:
        A series named `label`, whose index `task` holds the items in sorted order.

    Raises:
        SettingsError: The method is not known.
        DataError: One of the three columns is missing, or has an empty cell.

    Example:
        >>> import pandas as pd
        >>> import crowdclean
        >>> votes = pd.DataFrame(
        ...     {
        ...         "task": ["monday", "monday", "monday", "orbit", "orbit"],
        ...         "worker": ["ann", "bob", "cy", "ann", "bob"],
        ...         "label": ["veto", "veto", "keep", "veto", "keep"],
        ...     }
        ... )
        >>> crowdclean.aggregate(votes).to_dict()
        {'monday': 'veto', 'orbit': 'keep'}
    """
    require_choice("method", method, AGGREGATIONS)
    _require_columns(frame)
    item_codes, items = pd.factorize(frame["task"], sort=True)
    worker_codes, workers = pd.factorize(frame["worker"], sort=True)
    label_codes, labels = pd.factorize(frame["label"], sort=True)
    _require_no_empty_cell(frame, [item_codes, worker_codes, label_codes])

    if frame.empty:
        winners = np.array([], dtype=int)
    else:
        ballots = count_ballots(
            item_codes, worker_codes, label_codes, n_workers=len(workers), n_labels=len(labels)
        )
        winners = _measure_support(method, ballots, ballots).argmax(axis=1)
    return pd.Series(labels.take(winners), index=pd.Index(items, name="task"), name="label")


def weigh_votes(votes: Sequence[Vote], arm_votes: Sequence[Vote], method: str) -> dict[str, float]:
    """Return, for each feature in one model's votes, the belief from 0 to 1 that it should stay.

    Args:
        votes: The votes of the model's own workers.
        arm_votes: Votes from the whole arm. They only tell how reliable each worker is, so that
            no path takes over another's decisions. If there are none, `votes` tell that too.
        method: A key of `AGGREGATIONS`.
    """
    if not votes:
        return {}
    workers = _list_workers([*votes, *arm_votes])
    features, ballots = _encode_votes(votes, workers)
    _, evidence = _encode_votes(arm_votes or votes, workers)
    support = _measure_support(method, ballots, evidence)
    beliefs = support[:, _MARKS.index(Mark.KEEP)]
    return dict(zip(features, beliefs.tolist(), strict=True))


def measure_reliability(votes: Sequence[Vote]) -> dict[str, float]:
    """Return each worker's chance of voting with the likely truth, as Dawid-Skene estimates it.

    It is the mean of the chance on features to keep and the chance on features to veto. So 0.5
    is guessing, however rare one of the two kinds is.
    """
    if not votes:
        return {}
    workers = _list_workers(votes)
    _, ballots = _encode_votes(votes, workers)
    confusion, _ = dawid_skene.learn(ballots)
    reliability = confusion.trace(axis1=1, axis2=2) / len(_MARKS)
    return dict(zip(workers, reliability.tolist(), strict=True))


def _require_columns(frame: pd.DataFrame) -> None:
    for column in _COLUMNS:
        if column not in frame:
            raise DataError(
                f"The votes have no column {column!r}. They need task, worker and label."
            )


def _require_no_empty_cell(frame: pd.DataFrame, codes: list[Array]) -> None:
    # Pandas gives a missing value the code -1.
    incomplete_rows = frame.index[np.minimum.reduce(codes) < 0]
    if len(incomplete_rows):
        raise DataError(
            f"The votes, row {incomplete_rows[0]}: a cell is empty. Fill it in or remove the row."
        )


def _measure_support(method: str, ballots: Ballots, evidence: Ballots) -> Array:
    return AGGREGATIONS[method](ballots, evidence).round(_DECIMALS)


def _list_workers(votes: Sequence[Vote]) -> list[str]:
    return sorted({vote.worker for vote in votes})


def _encode_votes(votes: Sequence[Vote], workers: list[str]) -> tuple[list[str], Ballots]:
    """Return the features that were voted on, sorted, and ballots with a row for each of them."""
    columns = zip(*votes, strict=True)
    voters, features, marks = (np.array(column, dtype=object) for column in columns)
    item_codes, items = pd.factorize(features, sort=True)
    worker_codes = pd.Index(workers).get_indexer(voters)
    label_codes = pd.Index(_MARKS).get_indexer(marks)
    ballots = count_ballots(
        item_codes, worker_codes, label_codes, n_workers=len(workers), n_labels=len(_MARKS)
    )
    return items.tolist(), ballots
