"""A plan in sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from crowdclean.core.names import join_with_and, write_points
from crowdclean.core.values import UNCLEANED
from crowdclean.settings import Settings
from crowdclean.simulation.planning.needs import Need
from crowdclean.simulation.runs import lacks_ood
from crowdclean.tasks import get_task_kind

_TOLERANCE = 0.2  # How far below the wanted power a size may be, without a warning.

# What an arm can be set against, if not another arm.
_REFERENCES = {
    UNCLEANED: "the uncleaned model",
    "chance": "workers who guess",
    "true class": "workers who always answer the true class",
    "first look": "the first look",
}


def write_needs(
    needs: Sequence[Need], settings: Settings, changes: Mapping[str, Any], wanted: float
) -> list[str]:
    """Return a line for each comparison of one design, given the varied values that make it."""
    opening = "Simulated"
    if changes:
        opening += ", with " + join_with_and(f"{key} = {value}" for key, value in changes.items())
    sentences = [_write_need(need, settings, wanted) for need in needs]
    if lacks_ood(settings):
        sentences.insert(
            0, "without an out-of-domain set, no number of people can tell the better model."
        )
    if not sentences:
        sentences.append("the study makes no test whose power could be estimated.")
    return [f"{opening}: {sentence}" for sentence in sentences]


def write_doubt(needs: Sequence[Need], wanted: float) -> list[str]:
    """Return a warning if the runs are too few to recruit by the sizes that they give."""
    lowest = min((need.low for need in needs if not need.obstacle), default=wanted)
    if lowest >= wanted - _TOLERANCE:
        return []
    return [
        f"These sizes are rough: with so few simulated runs, a power could be as low as "
        f"{lowest:.0%}. Raise seeds before you recruit by them."
    ]


def write_caveats(settings: Settings) -> list[str]:
    """Return a warning if simulated workers follow a rule of ours, or have no list to get right."""
    if rule := get_task_kind(settings).simulated_rule:
        return [f"People may differ more, or less, than these simulated workers: {rule}."]
    if all(crowd.relevant_list for crowd in settings.simulated_crowds):
        return []
    return [
        "Without a list under [simulate], simulated workers only keep the model's own favourite "
        "features, so these figures say nothing about people."
    ]


def _write_need(need: Need, settings: Settings, wanted: float) -> str:
    outcome = _name_outcome(need.outcome)
    if need.obstacle:
        return (
            f"no size was found that gives {wanted:.0%} power for the {outcome} of “{need.arm}” "
            f"against {_name_other(need, settings)}, because {need.obstacle}"
        )
    size = f"{need.n_paths} first-round paths" if settings.arm[0].pools_answers else need.n_paths
    side = "higher" if need.difference > 0 else "lower"
    link = "than in" if _is_between_arms(need, settings) else "than for"
    return (
        f"{need.n_people:,} people ({size} an arm, at a cost of {need.cost:,.2f} before fees) "
        f"give {need.power:.0%} power (simulation error: {need.low:.0%} to {need.high:.0%}) "
        f"to show that the {outcome} is {side} in “{need.arm}” {link} "
        f"{_name_other(need, settings)}. "
        f"The runs put the difference at {write_points(need.difference)}."
    )


def _is_between_arms(need: Need, settings: Settings) -> bool:
    return need.against != need.arm and any(arm.name == need.against for arm in settings.arm)


def _name_other(need: Need, settings: Settings) -> str:
    if _is_between_arms(need, settings):
        return f"“{need.against}”"
    return _REFERENCES.get(need.against, need.against)


def _name_outcome(outcome: str) -> str:
    """Return an outcome such as "share_right" or "agreement: experts" in words."""
    name, _, gold = outcome.partition(": ")
    if gold:
        return f"{name} with “{gold}”"
    return name.replace("_", " ")
