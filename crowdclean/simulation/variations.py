"""The settings of each run in a sweep."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from crowdclean.core.errors import SettingsError, suggest
from crowdclean.settings import Arm, Crowd, Settings, Simulate, parse_settings
from crowdclean.settings.overlay import ARM_SECTIONS
from crowdclean.settings.section import Section
from crowdclean.study.loading import Study
from crowdclean.study.requirements import require_suitable

_SECTIONS: dict[str, type[Section]] = {"arm": Arm, "simulate": Simulate, "crowd": Crowd}

# These keys say what the study is about, so runs that differed in them could not be compared.
_FIXED_KEYS = ("name", "relevant", "masks", "chat", "task", "compare", *ARM_SECTIONS)


class _Place(NamedTuple):
    """Where a varied key belongs. Without an `arm`, it holds for them all."""

    section: str
    name: str
    arm: str | None = None


class Variation(NamedTuple):
    """One run of a sweep.

    Attributes:
        changes: The run's value for each varied key.
        settings: The study's settings with those values, and with the run's seed.
    """

    changes: dict[str, Any]
    settings: Settings


def list_values(key: str, given: object) -> list[Any]:
    """Return the values to try for a key, as Python's own types and each once.

    A repeated value would repeat its runs, which would then count as further seeds.

    Raises:
        SettingsError: They are not a list, an array or the like.
    """
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise SettingsError(f"A sweep takes a list of values for {key!r}. Write [{given!r}].")
    values = []
    for value in given:
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        if value not in values:
            values.append(value)
    return values


def list_variations(
    study: Study, vary: Mapping[str, Sequence[Any]], n_seeds: int
) -> list[Variation]:
    """Return a variation for each combination of values and each seed.

    The seeds count up from the study's own, and those of one combination stand together.

    Raises:
        SettingsError: A key cannot be varied, or a value does not suit the study.
    """
    first_seed = study.settings.seed
    variations = []
    for values in product(*vary.values()):
        changes = dict(zip(vary, values, strict=True))
        for seed in range(first_seed, first_seed + n_seeds):
            variations.append(Variation(changes, _apply_changes(study, changes, seed)))
    return variations


def _apply_changes(study: Study, changes: Mapping[str, Any], seed: int) -> Settings:
    given = study.settings.dump()
    given["seed"] = seed
    arm_names = [arm.name for arm in study.settings.arm]
    places = {key: _locate_key(key, arm_names) for key in changes}
    # A value for one arm goes before one for all arms, in whatever order they are given.
    for key in sorted(changes, key=lambda key: places[key].arm is not None):
        for table in _find_tables(given, places[key]):
            table[places[key].name] = changes[key]
    settings = parse_settings(Settings, given, source="sweep")
    require_suitable(settings, study.folder, "sweep")
    return settings


def _find_tables(given: dict[str, Any], place: _Place) -> list[dict[str, Any]]:
    """Return the tables of a study's settings in which a varied key is to be set."""
    arms = [arm for arm in given["arm"] if place.arm in (None, arm["name"])]
    if place.section == "arm":
        return arms
    if place.arm is not None:
        arms[0]["simulate"] = arms[0]["simulate"] or {}
        return [arms[0]["simulate"]]
    if place.section == "simulate":
        return [given["simulate"], *(arm["simulate"] for arm in arms if arm["simulate"])]
    return [given[place.section]]


def _locate_key(key: str, arm_names: Sequence[str]) -> _Place:
    """Return the place of a key such as "error", "simulate.error" or "lime.error"."""
    prefix, _, name = key.rpartition(".")
    section = _find_section(name)
    if section and prefix in ("", section):
        return _Place(section, name)
    if section in ("arm", "simulate"):
        for arm in arm_names:
            if prefix in (arm, f"{arm}.{section}", f"arm.{arm}", f"arm.{arm}.{section}"):
                return _Place(section, name, arm)
        raise SettingsError(
            f"A sweep cannot vary {key!r}: there is no arm {prefix!r}. {suggest(prefix, arm_names)}"
        )
    raise SettingsError(
        f"A sweep cannot vary {key!r}. Vary a key of an arm, of [simulate] or of [crowd]. "
        "An arm's name can stand before one of the first two, as in NAME.error."
    )


def _find_section(name: str) -> str | None:
    if name in _FIXED_KEYS:
        return None
    for section, section_type in _SECTIONS.items():
        if name in section_type.model_fields:
            return section
    return None
