"""Human outcomes: each arm's mean, and the differences between arms. All of it is exploratory."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdclean.analysis.group_statistics import (
    GroupedMean,
    compare_means,
    estimate_mean,
    measure_mean,
)
from crowdclean.analysis.measures import Measure, list_measures
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import StudyState
from crowdclean.core.verdicts import HIGHER, LOWER, ONE_PATH, correct_holm, reach_verdict

# Like `ONE_PATH`, these stand in place of a verdict, and say why there is none.
RANDOM = "random answers"
UNFINISHED = "unfinished"
TOO_FEW = "too few"


class _OutcomeRow(NamedTuple):
    outcome: str
    arm: str
    n: int
    n_missing: int
    n_paths: int
    mean: float
    low: float
    high: float
    median: float
    sd: float
    finished: bool
    note: str | None


class _ComparisonRow(NamedTuple):
    outcome: str
    arm: str
    against: str
    n: int
    n_against: int
    difference: float
    low: float
    high: float
    p: float
    finished: bool
    verdict: str | None
    note: str | None


def tabulate_outcomes(snapshot: Snapshot, by_worker: pd.DataFrame) -> pd.DataFrame:
    """Return the mean of each outcome in each arm, given the table of `worker_outcomes`."""
    rows = []
    for measure in list_measures(snapshot):
        for arm in measure.arms:
            people = _select(by_worker, measure, arm)
            values = people["value"].dropna()
            sample = _measure(people)
            estimate = estimate_mean(sample)
            low, high = np.clip([estimate.low, estimate.high], measure.least, measure.most)
            row = _OutcomeRow(
                outcome=measure.name,
                arm=arm,
                n=len(values),
                n_missing=len(people) - len(values),
                n_paths=sample.n_groups,
                mean=estimate.mean,
                low=low,
                high=high,
                median=values.median(),
                sd=values.std(),
                finished=snapshot.is_finished(arm),
                note=_write_note(snapshot, measure),
            )
            rows.append(row)
    return pd.DataFrame(rows, columns=_OutcomeRow._fields)


def tabulate_outcome_comparisons(snapshot: Snapshot, by_worker: pd.DataFrame) -> pd.DataFrame:
    """Return each later arm minus each earlier one, for every outcome that both have.

    The whole table is one family for Holm's correction. It counts the tests that are still to come.
    """
    rows = []
    for measure in list_measures(snapshot):
        for against, arm in combinations(measure.arms, 2):
            rows.append(_compare(snapshot, by_worker, measure, arm, against))
    n_tests = sum(row.verdict in (None, UNFINISHED) for row in rows)
    corrected = correct_holm(np.array([row.p for row in rows], dtype=float), n_tests)

    table = pd.DataFrame(map(_add_verdict, rows, corrected), columns=_ComparisonRow._fields)
    table.insert(table.columns.get_loc("p") + 1, "p_corrected", corrected)
    return table.assign(exploratory=True)


def _compare(
    snapshot: Snapshot, by_worker: pd.DataFrame, measure: Measure, arm: str, against: str
) -> _ComparisonRow:
    """Return a row that has either a p-value, or the reason for having none as its verdict."""
    first = _select(by_worker, measure, arm)
    second = _select(by_worker, measure, against)
    n, n_against = first["value"].count(), second["value"].count()
    estimate = compare_means(_measure(first), _measure(second))
    finished = snapshot.is_finished(arm) and snapshot.is_finished(against)

    obstacle = None
    if _is_random(snapshot, measure):
        obstacle = RANDOM
    elif not finished and snapshot.state is not StudyState.CLOSED:
        obstacle = UNFINISHED
    elif min(n, n_against) < 2:
        obstacle = TOO_FEW
    elif math.isnan(estimate.p):
        obstacle = ONE_PATH
    if obstacle:
        estimate = estimate._replace(p=math.nan)
    note = _write_note(snapshot, measure)
    return _ComparisonRow(
        measure.name, arm, against, n, n_against, *estimate, finished, obstacle, note
    )


def _add_verdict(row: _ComparisonRow, p_corrected: float) -> _ComparisonRow:
    """More time or more marks are neither good nor bad in themselves."""
    if row.verdict:
        return row
    return row._replace(verdict=reach_verdict(row.difference, p_corrected, HIGHER, LOWER))


def _select(by_worker: pd.DataFrame, measure: Measure, arm: str) -> pd.DataFrame:
    return by_worker[(by_worker["outcome"] == measure.name) & (by_worker["arm"] == arm)]


def _measure(people: pd.DataFrame) -> GroupedMean:
    with_value = people.dropna(subset="value")
    return measure_mean(with_value["value"].to_numpy(), with_value["path"].to_numpy())


def _is_random(snapshot: Snapshot, measure: Measure) -> bool:
    """Simulated workers rate by lot. Model workers read the question, and answer it."""
    return bool(measure.question) and snapshot.study.simulated and not snapshot.study.chat


def _write_note(snapshot: Snapshot, measure: Measure) -> str | None:
    """Return what a reader must know before they take an outcome for an effect of the arm."""
    if _is_random(snapshot, measure):
        return "These ratings were drawn at random for a simulation, and mean nothing."
    if snapshot.study.simulated and measure.name == "minutes":
        return "Simulated time follows from the size of a task, and says nothing about people."
    if measure.question and measure.question.when == "before":
        return "This was asked before anyone had an arm, so no arm can have changed the answers."
    return None
