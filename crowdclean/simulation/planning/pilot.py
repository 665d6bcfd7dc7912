"""Estimating each arm's crowd from a pilot."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import StudyError
from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.notes import write_count
from crowdclean.core.values import Array
from crowdclean.core.verdicts import LEVEL
from crowdclean.core.votes import Vote
from crowdclean.simulation.planning.crowd_fit import MIN_VOTES, CrowdFit, fit_crowd, select_telling
from crowdclean.storage import TaskRecord
from crowdclean.storage.tasks import REPEATED

MIN_WORKERS = 5  # In each arm.
MIN_EVIDENCE = 20  # Votes on relevant features in each arm, and as many on irrelevant ones.
MAX_ERROR_RANGE = 0.3  # The widest interval of `error` with which a plan is still made.

_N_GROUPS = 20  # The jackknife leaves out one group of workers at a time.


class _Figure(NamedTuple):
    estimate: float
    low: float
    high: float


class _TooSmallError(Exception):
    """An arm's votes cannot say what its crowd is like. The message gives the reason."""


def estimate_crowds(
    pilot: Snapshot, arms: Collection[str], relevant: Collection[str] | None
) -> pd.DataFrame:
    """Return each trait of each arm's crowd, with its 95% interval.

    All work that was sent counts, also if it failed a check or was excluded: such people will
    come to the main study too.

    Args:
        pilot: The pilot's results.
        arms: The names of the arms to estimate.
        relevant: The features that should be kept. Without them, errors show as disagreement.

    Raises:
        StudyError: The pilot had model workers, no votes on features, or too few in an arm.
    """
    name = pilot.study.name
    if pilot.study.chat:
        raise StudyError(
            f"{name} had model workers, whose errors and time are no estimate of people's. "
            "Use a pilot with people, or set the crowd under [simulate]."
        )
    if not pilot.task_kind.retrains:
        raise StudyError(
            f"{name} has no votes on features, from which a crowd is estimated. "
            'Use a pilot with task = "clean", or set the crowd under [simulate].'
        )
    rows = []
    for arm in pilot.settings.arm:
        if arm.name not in arms:
            continue
        tasks = [task for task in pilot.tasks if pilot.models[task.model_id].arm == arm.name]
        tasks = [task for task in tasks if task.remark != REPEATED]
        sent = [task for task in tasks if task.is_submitted]
        try:
            figures = _estimate_voting(_list_votes(pilot, sent), relevant, arm.can_endorse)
        except _TooSmallError as reason:
            raise StudyError(
                f"The pilot {name} is too small to say what the crowd of “{arm.name}” is like: "
                f"{reason}"
            ) from None
        figures["dropouts"] = _estimate_dropouts(tasks, pilot.now)
        figures["minutes"] = _estimate_minutes(sent)
        n_workers = len({task.worker_id for task in sent})
        for trait, figure in figures.items():
            rows.append((arm.name, trait, *figure, n_workers))
    table = pd.DataFrame(rows, columns=["arm", "trait", *_Figure._fields, "n_workers"])
    return table.assign(origin=", ".join(pilot.tags) or "people")


def _list_votes(pilot: Snapshot, tasks: Sequence[TaskRecord]) -> list[Vote]:
    """Return each worker's first vote on each feature. A second would only agree with it."""
    first_votes: dict[tuple[str, str], Vote] = {}
    for task in tasks:
        for vote in pilot.list_votes(task):
            first_votes.setdefault((vote.worker, vote.feature), vote)
    return list(first_votes.values())


def _estimate_voting(
    votes: Sequence[Vote], relevant: Collection[str] | None, can_endorse: bool
) -> dict[str, _Figure]:
    telling = select_telling(votes, can_endorse=can_endorse, has_list=relevant is not None)
    workers = sorted({vote.worker for vote in telling})
    advice = "Let more people take part."
    if relevant is None:
        advice = (
            f"Without a list, only features with {MIN_VOTES} votes or more count. "
            "Let more people take part, or give a list under [simulate]."
        )
    if len(workers) < MIN_WORKERS:
        count = write_count(len(workers), "worker")
        raise _TooSmallError(f"it has votes by {count}, and needs {MIN_WORKERS}. {advice}")

    def fit_without(left_out: Collection[str]) -> CrowdFit:
        kept = [vote for vote in votes if vote.worker not in left_out]
        kept_telling = [vote for vote in telling if vote.worker not in left_out]
        return fit_crowd(kept, kept_telling, relevant, can_endorse=can_endorse)

    fit = fit_without(())
    if min(fit.n_relevant, fit.n_irrelevant) < MIN_EVIDENCE:
        raise _TooSmallError(
            f"it has {fit.n_relevant:.0f} votes on relevant features and {fit.n_irrelevant:.0f} "
            f"on others, and needs {MIN_EVIDENCE} of each. {advice}"
        )
    n_groups = min(_N_GROUPS, len(workers))
    refits = np.array([fit_without(set(workers[group::n_groups])) for group in range(n_groups)])
    # The jackknife's standard error is that of a mean of these pseudo-values.
    margins = CrowdFit(*_measure_margin((n_groups - 1) * refits))

    error = _bound_share(fit.error, margins.error, len(telling))
    unsure = _bound_share(fit.unsure, margins.unsure, len(votes))
    if not can_endorse:
        # A feature that is left standing may show doubt, so only a wrong veto shows an error.
        error = _bound_share(fit.error, margins.error, fit.n_relevant)
        # And doubt is what the errors leave unexplained, so it is no better known than they are.
        margin = max(margins.unsure, (error.high - error.low) / 2)
        unsure = _bound_share(fit.unsure, margin, len(votes))
    if error.high - error.low > MAX_ERROR_RANGE:
        raise _TooSmallError(
            f"its error could be anything from {error.low:.0%} to {error.high:.0%}. {advice}"
        )
    squared_spread = _bound_share(fit.squared_spread, margins.squared_spread, len(workers))
    return {
        "error": error,
        "skill_spread": _Figure(*map(math.sqrt, squared_spread)),
        "unsure": unsure,
        "spammers": _bound_share(fit.spammers, margins.spammers, len(workers)),
    }


def _measure_margin(values: Array) -> Array:
    """Return how far the 95% interval of each column's mean reaches to either side."""
    n_rows = len(values)
    quantile = stdtrit(n_rows - 1, 1 - LEVEL / 2)
    return np.asarray(quantile * values.std(axis=0, ddof=1) / math.sqrt(n_rows))


def _bound_share(estimate: float, margin: float, n_observations: float) -> _Figure:
    """Return a share with an interval that is never narrower than Wilson's.

    A pilot that happens to have no spammer shows no spread, but does not prove that there are none.
    """
    share = min(1.0, max(0.0, estimate))
    low, high = compute_wilson_interval(share, n_observations)
    low = max(0.0, min(low, estimate - margin))
    high = min(1.0, max(high, estimate + margin))
    return _Figure(share, low, high)


def _estimate_dropouts(tasks: Sequence[TaskRecord], now: float) -> _Figure:
    """Return the share of workers who sent nothing. Those still at work are not counted."""
    finishers = {task.worker_id for task in tasks if task.is_submitted}
    at_work = {task.worker_id for task in tasks if task.is_held(now)}
    leavers = {task.worker_id for task in tasks} - finishers - at_work
    n_workers = len(finishers) + len(leavers)
    return _bound_share(len(leavers) / n_workers, margin=0.0, n_observations=n_workers)


def _estimate_minutes(sent: Sequence[TaskRecord]) -> _Figure:
    minutes = np.array([task.duration_seconds for task in sent]) / 60
    mean = float(minutes.mean())
    margin = float(_measure_margin(minutes))
    return _Figure(mean, max(0.0, mean - margin), mean + margin)
