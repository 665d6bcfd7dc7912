"""Turning many workers' votes on an item into one decision."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

import numpy as np
import pandas as pd

from crowdclean.core.errors import DataError, require_choice
from crowdclean.core.values import Array
from crowdclean.core.votes import KEEP_EVIDENCE, MARK_EVIDENCE, Mark, Vote, select_opinions
from crowdclean.tasks.aggregation import dawid_skene, majority
from crowdclean.tasks.aggregation.ballots import (
    MARKS,
    Ballots,
    count_ballots,
    encode_votes,
    list_workers,
)

__all__ = ["AGGREGATIONS", "aggregate", "weigh_votes"]


class Aggregation(NamedTuple):
    """A way to combine votes. Both functions learn about the workers from their last argument.

    Attributes:
        decide: Given the votes to decide, returns the support for each label, as items by labels.
            Each row sums to 1.
        weigh_workers: For votes with two labels, returns the log odds that each worker's vote for
            each label adds to that label, as workers by labels.
    """

    decide: Callable[[Ballots, Ballots], Array]
    weigh_workers: Callable[[Ballots], Array]


AGGREGATIONS: dict[str, Aggregation] = {
    "majority": Aggregation(majority.decide, majority.weigh_workers),
    "dawid-skene": Aggregation(dawid_skene.decide, dawid_skene.weigh_workers),
}

_COLUMNS = ["task", "worker", "label"]
_DECIMALS = 9  # Support is rounded, so that floating-point error cannot break a tie.


def aggregate(frame: pd.DataFrame, method: str = "majority") -> pd.Series:
    """Return the crowd's label for each item that workers have voted on.

    A tie goes to the label that sorts first, so "keep" wins over "veto". The order of the rows
    never matters. A worker has one vote on an item, so a repeated row counts once.

    Args:
        frame: One row for each vote, with the columns `task` (the item that was voted on),
            `worker` and `label`. There may be any number of different labels.
        method: "majority" counts every worker the same. "dawid-skene" learns how reliable each
            worker is from the items that others voted on too, and counts reliable ones for more.

    Returns:
        A series named `label`, whose index `task` holds the items in sorted order.

    Raises:
        SettingsError: The method is not known.
        DataError: One of the three columns is missing or has an empty cell, or a worker gave one
            item two different labels.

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
        if (ballots.counts.data < 1).any():  # Somebody's vote is divided.
            _refuse_conflict(frame)
        winners = _measure_support(method, ballots, ballots).argmax(axis=1)
    return pd.Series(labels.take(winners), index=pd.Index(items, name="task"), name="label")


def weigh_votes(
    votes: Sequence[Vote], arm_votes: Sequence[Vote], method: str, *, can_endorse: bool = False
) -> dict[str, float]:
    """Return, for each feature in one model's votes, the evidence that it is relevant.

    Evidence is in log odds, and is negative for a feature that these votes veto. It is zero after
    a tie, and for a feature that nobody marked although they could have endorsed it.

    Args:
        votes: The votes of the model's own workers.
        arm_votes: Votes from the whole arm. They only tell how reliable each worker is, so that
            no path takes over another's decisions. If there are none, `votes` tell that too.
        method: A key of `AGGREGATIONS`.
        can_endorse: Whether the task had three answers.
    """
    evidence = dict.fromkeys(sorted({vote.feature for vote in votes}), 0.0)
    opinions = select_opinions(votes, can_endorse=can_endorse)
    if not opinions:
        return evidence
    arm_opinions = select_opinions(arm_votes, can_endorse=can_endorse) or opinions
    workers = list_workers([*opinions, *arm_opinions])
    features, ballots = encode_votes(opinions, workers)
    _, arm_ballots = encode_votes(arm_opinions, workers)
    if can_endorse:
        amounts = _add_up_marks(method, ballots, arm_ballots)
    else:
        amounts = _decide_on_vetoes(method, ballots, arm_ballots)
    return evidence | dict(zip(features, amounts.round(_DECIMALS).tolist(), strict=True))


def _add_up_marks(method: str, ballots: Ballots, arm_ballots: Ballots) -> Array:
    """No worker counts for more than one sound mark, and none counts against their own mark."""
    weights = AGGREGATIONS[method].weigh_workers(arm_ballots).clip(0, MARK_EVIDENCE)
    weights[:, MARKS.index(Mark.VETO)] *= -1
    return np.asarray(ballots.counts @ weights.ravel())


def _decide_on_vetoes(method: str, ballots: Ballots, arm_ballots: Ballots) -> Array:
    """A veto counts as one mark. A kept feature has a little evidence for each vote of its lead."""
    support = _measure_support(method, ballots, arm_ballots)[:, MARKS.index(Mark.KEEP)]
    lead = (2 * support - 1) * ballots.count_voters()
    return np.where(support < 0.5, -MARK_EVIDENCE, KEEP_EVIDENCE * lead.round(6))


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


def _refuse_conflict(frame: pd.DataFrame) -> NoReturn:
    distinct = frame[_COLUMNS].drop_duplicates()
    conflicting = distinct[distinct.duplicated(["task", "worker"], keep=False)]
    _, rows = next(iter(conflicting.groupby(["task", "worker"], sort=False, observed=True)))
    (task, worker, first), (_, _, second) = rows.head(2).astype(object).to_numpy().tolist()
    raise DataError(
        f"The votes, rows {rows.index[0]} and {rows.index[1]}: the worker {worker!r} labels "
        f"{task!r} both {first!r} and {second!r}. A worker has one vote, so keep one of the rows."
    )


def _measure_support(method: str, ballots: Ballots, evidence: Ballots) -> Array:
    return AGGREGATIONS[method].decide(ballots, evidence).round(_DECIMALS)
