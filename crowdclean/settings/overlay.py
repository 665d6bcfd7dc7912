"""Laying an arm's own keys over the study's sections."""

from typing import Any, TypeVar

from crowdclean.settings.section import Section

S = TypeVar("S", bound=Section)

# The sections of which an arm can have its own.
ARM_SECTIONS = ("wording", "model", "simulate")


def lay_over(common: S, own: S | None, *, without: tuple[str, ...] = ()) -> S:
    """Return the study's section with the keys that an arm sets. Tables merge entry by entry.

    Args:
        common: The study's section.
        own: The arm's section, if it has one.
        without: Keys of the study's section that the arm does not inherit.

    Raises:
        ValidationError: The keys of the two do not go together.
    """
    if own is None:
        return common
    inherited = common.model_dump(exclude_unset=True, exclude=set(without))
    return common.model_validate(_merge(inherited, own.model_dump(exclude_unset=True)))


def _merge(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    merged = below | above
    for key, value in above.items():
        if isinstance(value, dict) and isinstance(below.get(key), dict):
            merged[key] = _merge(below[key], value)
    return merged
