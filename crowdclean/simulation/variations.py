"""The settings of each run in a sweep."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from crowdclean.core.errors import SettingsError
from crowdclean.settings import Arm, Crowd, Settings, Simulate, parse_settings
from crowdclean.settings.section import Section
from crowdclean.study.loading import Study, require_suitable

_SECTIONS: dict[str, type[Section]] = {"arm": Arm, "simulate": Simulate, "crowd": Crowd}

# These keys say what the study is about, so runs that differed in them could not be compared.
_FIXED_KEYS = ("name", "relevant", "task", "compare")


class Variation(NamedTuple):
    """One run of a sweep.

    Attributes:
        changes: The run's value for each varied key.
        settings: The study's settings with those values, and with the run's seed.
    """

    changes: dict[str, Any]
    settings: Settings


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
    for key, value in changes.items():
        section, name = _locate_key(key)
        if section == "arm":
            for arm in given["arm"]:
                arm[name] = value
        else:
            given[section][name] = value
    settings = parse_settings(Settings, given, source="sweep")
    require_suitable(settings, study.folder, "sweep")
    return settings


def _locate_key(key: str) -> tuple[str, str]:
    """Return the section and the bare name of a key such as "error" or "simulate.error"."""
    prefix, _, name = key.rpartition(".")
    if name not in _FIXED_KEYS:
        for section, section_type in _SECTIONS.items():
            if name in section_type.model_fields and prefix in ("", section):
                return section, name
    raise SettingsError(
        f"A sweep cannot vary {key!r}. Vary a key of an arm, of [simulate] or of [crowd]."
    )
