"""Giving a study the crowds that its pilot had."""

import math
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SettingsError
from crowdclean.core.names import join_with_and
from crowdclean.settings import Settings, parse_settings
from crowdclean.settings.staffing import count_most_tasks
from crowdclean.simulation.planning.pilot import estimate_crowds
from crowdclean.study.loading import Study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind


class Adoption(NamedTuple):
    """A study with its pilot's crowds.

    Attributes:
        study: The study, in which each arm's own `simulate` holds the estimates.
        crowds: The estimates with their intervals.
        caveat: Sentences that say where they came from.
    """

    study: Study
    crowds: pd.DataFrame
    caveat: str


def adopt_crowds(study: Study, prepared: PreparedStudy, pilot: Snapshot) -> Adoption:
    """Return the study with each arm's crowd as in the pilot's arm of that name.

    A pilot with a single arm stands for every arm.

    Raises:
        CrowdcleanError: The pilot does not suit the study, or is too small.
    """
    if get_task_kind(study.settings).simulated_rule:
        raise SettingsError(
            f"A pilot cannot give the crowd of a {study.settings.task_kind} task, whose simulated "
            "workers follow another rule. Set each arm's error under [arm.simulate]."
        )
    sources = _match_arms(study.settings, pilot)
    list_name = _choose_list(study)
    relevant = prepared.find_listed(list_name) if list_name else None
    crowds = estimate_crowds(pilot, set(sources.values()), relevant)
    estimates = crowds.pivot(index="arm", columns="trait", values="estimate").round(3)

    given = study.settings.dump()
    for arm in given["arm"]:
        traits = estimates.loc[sources[arm["name"]]].drop("minutes").to_dict()
        if list_name:
            traits["misjudged"] = 0.0  # Against a list, shared mistakes are part of `error`.
        arm["simulate"] = (arm["simulate"] or {}) | traits
    # A task's time leaves out consent and instructions, so it can only raise the expected time.
    n_tasks = count_most_tasks(study.settings.arm, study.settings.crowd)
    minutes = math.ceil(estimates["minutes"].max() * n_tasks)
    given["recruitment"]["minutes"] = max(minutes, study.settings.recruitment.minutes)
    settings = parse_settings(Settings, given, source="sweep")

    basis = f"against the list {list_name}" if list_name else "from how much its workers disagree"
    caveat = (
        f"The simulated crowds are estimated from the pilot {pilot.title}, {basis}. "
        "The runs take those estimates as exact, so also try the ends of their intervals."
    )
    if minutes > study.settings.recruitment.minutes:
        caveat += f" Its tasks took longer than planned: raise recruitment.minutes to {minutes}."
    return Adoption(replace(study, settings=settings), crowds, caveat)


def _match_arms(settings: Settings, pilot: Snapshot) -> dict[str, str]:
    """Return, for each of the study's arms, the name of the pilot's arm that stands for it."""
    piloted = [arm.name for arm in pilot.settings.arm]
    if len(piloted) == 1:
        return {arm.name: piloted[0] for arm in settings.arm}
    for arm in settings.arm:
        if arm.name not in piloted:
            names = join_with_and(f"“{name}”" for name in piloted)
            raise SettingsError(
                f"The pilot {pilot.study.name} has no arm “{arm.name}”, only {names}. "
                "Name the study's arms as in the pilot."
            )
    return {arm.name: arm.name for arm in settings.arm}


def _choose_list(study: Study) -> str | None:
    """Return the name of a list of relevant features: the simulated workers', or a gold one."""
    settings = study.settings
    names = [crowd.relevant_list for crowd in (settings.simulate, *settings.simulated_crowds)]
    names += [gold.kept_list for gold in settings.gold]
    return next((name for name in names if name in study.dataset.lists), None)
