"""People's agreement with a list, in the form from which a plan draws studies of other sizes."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from crowdclean.analysis.group_statistics import GroupedMean, compare_means, measure_mean
from crowdclean.analysis.measures import list_measures, tabulate_worker_outcomes
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.verdicts import LEVEL, correct_holm
from crowdclean.tasks.evidence import Contrast, Sample

# The values of the people on one first-round path, by outcome.
_Path: TypeAlias = dict[str, list[float]]


class _Test(NamedTuple):
    """One row of `outcome_comparisons`, and whether a plan is made for it."""

    outcome: str
    arm: str
    against: str
    is_planned: bool


def sample_outcomes(snapshot: Snapshot) -> Sample | None:
    """Return each path's people, if two arms can be compared in their agreement with a list.

    Simulated time, marks and ratings say nothing about people, so no plan is made for them. But
    the report corrects for their tests too, and so does the plan.
    """
    tests = []
    n_tests = 0
    for measure in list_measures(snapshot):
        for against, arm in combinations(measure.arms, 2):
            n_tests += 1
            if not measure.question:
                tests.append(_Test(measure.name, arm, against, is_planned=measure.is_share))
    if not any(test.is_planned for test in tests):
        return None

    paths: dict[str, list[_Path]] = {arm.name: [] for arm in snapshot.settings.arm}
    by_worker = tabulate_worker_outcomes(snapshot).dropna(subset="value")
    for (arm, _), people in by_worker.groupby(["arm", "path"]):
        paths[arm].append(people.groupby("outcome")["value"].agg(list).to_dict())
    return Sample(paths, partial(_compare, tests, n_tests))


def _compare(
    tests: Sequence[_Test], n_tests: int, paths: Mapping[str, Sequence[_Path]]
) -> list[Contrast]:
    estimates = []
    for test in tests:
        own = _measure(paths[test.arm], test.outcome)
        estimates.append(compare_means(own, _measure(paths[test.against], test.outcome)))

    corrected = correct_holm(np.array([estimate.p for estimate in estimates]), n_tests)
    contrasts = []
    for test, estimate, p in zip(tests, estimates, corrected, strict=True):
        if test.is_planned:
            names = (test.outcome, test.arm, test.against)
            contrasts.append(Contrast(*names, estimate.mean, is_clear=p < LEVEL))
    return contrasts


def _measure(paths: Sequence[_Path], outcome: str) -> GroupedMean:
    values = []
    groups = []
    for number, path in enumerate(paths):
        own = path.get(outcome, [])
        values += own
        groups += [number] * len(own)
    return measure_mean(np.array(values), np.array(groups))
