"""The people and the money that each comparison needs, or the reason why no number will do."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from crowdclean.core.errors import SettingsError
from crowdclean.core.names import write_points
from crowdclean.settings import Settings
from crowdclean.simulation.planning.resampling import MAX_PATHS, Resampler
from crowdclean.simulation.planning.samples import pool_samples, resize
from crowdclean.simulation.runs import Run
from crowdclean.study.check.effort import choose_reward
from crowdclean.tasks.evidence import Sample

MIN_POOLED = 20  # The fewest paths of an arm, over all runs, from which studies are drawn.

_POWERS = (0.5, 0.99)


class Need(NamedTuple):
    """One row of `Sweep.needed`. It has either an `obstacle`, or a size with its cost and power."""

    outcome: str
    arm: str
    against: str
    difference: float
    n_paths: int | None = None
    n_people: int | None = None
    n_recruits: int | None = None
    cost: float = math.nan
    power: float = math.nan
    low: float = math.nan
    high: float = math.nan
    obstacle: str | None = None


def require_plannable(designs: Sequence[Settings], n_seeds: int, wanted: float) -> None:
    """Refuse, before any run is made, a power or a number of seeds that gives no plan."""
    if not _POWERS[0] <= wanted <= _POWERS[1]:
        raise SettingsError(
            f"A power of {wanted:g} cannot be planned for. "
            f"Give a share from {_POWERS[0]} to {_POWERS[1]}, such as 0.8."
        )
    n_paths = min(arm.n_children[0] for settings in designs for arm in settings.arm)
    if n_paths * n_seeds < MIN_POOLED:
        raise SettingsError(
            f"A plan needs {MIN_POOLED} simulated first-round paths in each arm, and would have "
            f"{n_paths * n_seeds}. Raise seeds to at least {math.ceil(MIN_POOLED / n_paths)}."
        )


def list_needs(settings: Settings, runs: Sequence[Run], wanted: float) -> list[Need]:
    """Return what each comparison needs for the wanted power, given the runs of one design."""
    n_people = sum(run.n_people for run in runs)
    recruits_a_person = sum(run.n_recruits for run in runs) / max(n_people, 1)
    needs = []
    # A run can lack a sample, as when its two models are equally accurate.
    n_samples = max(len(run.samples) for run in runs)
    complete = [run.samples for run in runs if len(run.samples) == n_samples]
    for samples in zip(*complete, strict=True):
        sample = pool_samples(samples)
        resampler = Resampler(sample, settings.seed)
        for position in range(len(resampler.contrasts)):
            need = _find_need(resampler, position, sample, wanted)
            needs.append(_add_cost(need, settings, recruits_a_person))
    return needs


def _find_need(resampler: Resampler, position: int, sample: Sample, wanted: float) -> Need:
    outcome, arm, against, difference, _ = resampler.contrasts[position]
    need = Need(outcome, arm, against, difference)
    noise = resampler.measure_noise(position)
    if not difference or not abs(difference) > noise:
        return need._replace(obstacle=_explain_no_difference(difference, noise))

    n_paths = resampler.find_size(position, wanted)
    power = resampler.estimate_power(position, n_paths or MAX_PATHS)
    if n_paths:
        return need._replace(n_paths=n_paths, **power._asdict())

    obstacle = f"even {MAX_PATHS} first-round paths in each arm give a power of {power.power:.0%}."
    if sample.limit and resampler.has_enough_people(position, wanted):
        obstacle = (
            f"{sample.limit} are too few to show a difference of {write_points(difference)}, "
            "however many people take part."
        )
    if power.high >= wanted:
        obstacle += " That is within the simulation's error, so try more seeds."
    return need._replace(obstacle=obstacle)


def _explain_no_difference(difference: float, noise: float) -> str:
    if not noise > 0:
        return "the simulated runs show no difference at all."
    return (
        f"the simulated runs show no clear difference ({write_points(difference)}, give or take "
        f"{write_points(noise)}). More seeds may find one."
    )


def _add_cost(need: Need, settings: Settings, recruits_a_person: float) -> Need:
    if need.n_paths is None:
        return need
    n_people = resize(settings, need.n_paths).n_people
    return need._replace(
        n_people=n_people,
        n_recruits=round(n_people * recruits_a_person),
        cost=round(n_people * choose_reward(settings.recruitment), 2),
    )
