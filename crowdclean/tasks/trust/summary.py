"""Did workers choose the model that really does better?"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from crowdclean.core.documents import TEST
from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.names import join_with_and, name_split
from crowdclean.core.verdicts import BETTER, UNCLEAR, WORSE
from crowdclean.settings import Arm
from crowdclean.tasks.evidence import Claims, Contrast, Evidence, Findings, Sample
from crowdclean.tasks.progress import write_stage

_CHANCE = 0.5  # The share of right choices among workers who guess.
_NO_VERDICT = (
    "Without an out-of-domain set there is no verdict: "
    "a model that reads a shortcut often scores higher in domain."
)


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
    shares = []
    details = []
    for row in _list_rows(evidence):
        details.append(_write_detail(evidence, row))
        if not math.isnan(row.share_right):
            shares.append(_write_share(evidence, row))
    if not details:
        return Claims("there is no result yet.", details)
    if not shares:
        return Claims("the two models are equally accurate, so neither choice is right.", details)
    if evidence.settings.main_split == TEST:
        opening = "the share who chose the model that is more accurate in domain"
        return Claims(f"{opening} was {join_with_and(shares)}.", details, (_NO_VERDICT,))
    return Claims(f"the share who chose the better model was {join_with_and(shares)}.", details)


def list_findings(evidence: Evidence) -> Findings:
    """Return each arm's share of right choices, and whether it is clearly above or below chance."""
    choices = tabulate_choices(evidence).assign(round=1)
    tests = choices[["arm", "round"]].assign(
        against="chance",
        kind="chance",
        difference=choices["share_right"] - _CHANCE,
        verdict=list(map(_reach_verdict, choices["low"], choices["high"])),
    )
    return Findings(choices[["arm", "round", "share_right"]], tests)


def take_sample(evidence: Evidence) -> Sample | None:
    """Return whether each worker chose rightly, in the arms in which a choice can be right."""
    paths = {}
    for row in _list_rows(evidence):
        if not math.isnan(row.share_right):
            n_right = round(row.share_right * row.n)
            paths[row.arm] = [True] * n_right + [False] * (row.n - n_right)
    if not paths or evidence.settings.main_split == TEST:
        return None
    return Sample(paths, _compare_with_chance)


def _compare_with_chance(paths: Mapping[str, Sequence[bool]]) -> list[Contrast]:
    contrasts = []
    for arm, choices in paths.items():
        share_right = sum(choices) / len(choices)
        verdict = _reach_verdict(*compute_wilson_interval(share_right, len(choices)))
        difference = share_right - _CHANCE
        contrasts.append(Contrast("share_right", arm, "chance", difference, verdict != UNCLEAR))
    return contrasts


def _reach_verdict(low: float, high: float) -> str:
    if low > _CHANCE:
        return BETTER
    if high < _CHANCE:
        return WORSE
    return UNCLEAR


def _write_share(evidence: Evidence, row: _Row) -> str:
    share = f"{row.share_right:.0%} in “{row.arm}”"
    if evidence.is_finished(row.arm):
        return share
    return f"{share} {write_stage(evidence, row.arm, row.n, 'choices')}"


def _write_detail(evidence: Evidence, row: _Row) -> str:
    split = name_split(evidence.settings.main_split)
    scores = (
        f"“{row.arm}”: “{row.better}” scores {row.better_accuracy:.1%} {split} "
        f"and “{row.worse}” {row.worse_accuracy:.1%}"
    )
    if math.isnan(row.share_right):
        return f"{scores}, so neither choice is right."
    if not evidence.differ_clearly(row.better, row.worse):
        scores += ", a gap that may be chance"
    interval = f"95% interval {row.low:.0%} to {row.high:.0%}"
    n_right = round(row.share_right * row.n)
    return f"{scores}; {n_right} of {row.n} chose “{row.better}” ({interval})."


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
