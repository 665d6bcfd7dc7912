"""Did workers choose the model that really does better?"""

import math
from typing import NamedTuple

import pandas as pd

from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.names import join_with_and, name_split
from crowdclean.settings import Arm
from crowdclean.tasks.evidence import Claims, Evidence


class _Row(NamedTuple):
    arm: str
    better: str
    better_accuracy: float
    worse: str
    worse_accuracy: float
    n: int
    share_right: float
    low: float
    high: float


def tabulate_choices(evidence: Evidence) -> pd.DataFrame:
    """Return each arm's share of right choices, with its 95% interval.

    The right choice is the more accurate model on the main split. If the two are equally
    accurate, no choice is right, and the share is NaN.
    """
    return pd.DataFrame(_list_rows(evidence), columns=_Row._fields)


def conclude(evidence: Evidence) -> Claims:
    """Return the share of right choices in each arm, in words."""
    split = name_split(evidence.settings.main_split)
    shares = []
    details = []
    for row in _list_rows(evidence):
        scores = (
            f"“{row.arm}”: “{row.better}” scores {row.better_accuracy:.1%} {split} "
            f"and “{row.worse}” {row.worse_accuracy:.1%}"
        )
        if math.isnan(row.share_right):
            details.append(f"{scores}, so neither choice is right.")
            continue
        shares.append(f"{row.share_right:.0%} in “{row.arm}”")
        details.append(
            f"{scores}; 95% interval {row.low:.0%} to {row.high:.0%}, of {row.n} choices."
        )
    if not shares:
        return Claims("no choice can be marked.", details)
    return Claims(f"the share who chose the better model was {join_with_and(shares)}.", details)


def _list_rows(evidence: Evidence) -> list[_Row]:
    rows = []
    for arm in evidence.settings.arm:
        row = _mark_choices(evidence, arm)
        if row is not None:
            rows.append(row)
    return rows


def _mark_choices(evidence: Evidence, arm: Arm) -> _Row | None:
    """Return an arm's row, or None while it has no choices or a model is still being trained."""
    if not arm.compare:
        return None
    choices = [submission.answers[0].value for submission in evidence.list_submissions(arm.name)]
    if not choices:
        return None
    accuracies = {}
    for model in arm.compare:
        accuracy = evidence.find_accuracy(model)
        if accuracy is None:
            return None
        accuracies[model] = accuracy

    worse, better = sorted(accuracies, key=lambda model: accuracies[model])
    share_right = low = high = math.nan
    if accuracies[better] > accuracies[worse]:
        share_right = choices.count(better) / len(choices)
        low, high = compute_wilson_interval(share_right, len(choices))
    return _Row(
        arm=arm.name,
        better=better,
        better_accuracy=accuracies[better],
        worse=worse,
        worse_accuracy=accuracies[worse],
        n=len(choices),
        share_right=share_right,
        low=low,
        high=high,
    )
