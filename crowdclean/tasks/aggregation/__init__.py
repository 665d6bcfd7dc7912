"""Turning many workers' votes on an item into one decision."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdclean.core.errors import DataError, require_choice
from crowdclean.core.values import Array
from crowdclean.core.votes import KEEP_EVIDENCE, MARK_EVIDENCE, Mark, Vote, select_opinions
from crowdclean.tasks.aggregation import dawid_skene, majority
from crowdclean.tasks.aggregation.ballots import Ballots, count_ballots

__all__ = ["AGGREGATIONS", "aggregate", "measure_reliability", "weigh_votes"]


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
    workers = _list_workers([*opinions, *arm_opinions])
    features, ballots = _encode_votes(opinions, workers)
    _, arm_ballots = _encode_votes(arm_opinions, workers)
    if can_endorse:
        amounts = _add_up_marks(method, ballots, arm_ballots)
    else:
        amounts = _decide_on_vetoes(method, ballots, arm_ballots)
    return evidence | dict(zip(features, amounts.round(_DECIMALS).tolist(), strict=True))


def _add_up_marks(method: str, ballots: Ballots, arm_ballots: Ballots) -> Array:
    """No worker counts for more than one sound mark, and none counts against their own mark."""
    weights = AGGREGATIONS[method].weigh_workers(arm_ballots).clip(0, MARK_EVIDENCE)
    weights[:, _MARKS.index(Mark.VETO)] *= -1
    return np.asarray(ballots.counts @ weights.ravel())


def _decide_on_vetoes(method: str, ballots: Ballots, arm_ballots: Ballots) -> Array:
    """A veto counts as one mark. A kept feature has a little evidence for each vote of its lead."""
    support = _measure_support(method, ballots, arm_ballots)[:, _MARKS.index(Mark.KEEP)]
    n_votes = np.asarray(ballots.counts.sum(axis=1)).ravel()
    lead = (2 * support - 1) * n_votes
    return np.where(support < 0.5, -MARK_EVIDENCE, KEEP_EVIDENCE * lead.round(6))


def measure_reliability(votes: Sequence[Vote]) -> dict[str, float]:
    """Return each worker's chance of voting with the likely truth, as Dawid-Skene estimates it.

    It is the mean of the chance on features to keep and the chance on features to veto. So 0.5
    is guessing, however rare one of the two kinds is.

    Args:
        votes: Only keeps and vetoes, as `select_opinions` gives them.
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
    return AGGREGATIONS[method].decide(ballots, evidence).round(_DECIMALS)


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
