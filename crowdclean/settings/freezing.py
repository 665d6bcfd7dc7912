"""Writing out a study's defaults when it starts, and comparing its keys later."""

from collections.abc import Iterator
from typing import Any

from crowdclean.settings.study import Settings
from crowdclean.settings.wording import Wording


def fix_defaults(settings: Settings) -> Settings:
    """Return the settings as a study starts with them, with all wording and marks set."""
    started = fix_marks(settings.record(given_keys=list_given_keys(settings)))
    return started.model_copy(update={"wording": Wording(**settings.wording.model_dump())})


def fix_marks(settings: Settings, started: Settings | None = None) -> Settings:
    """Return the settings with `marks` written out in every arm.

    An arm that does not set it gets the default or, if the study has `started`, the value that it
    began with. So workers' answers never change in mid-study.
    """
    began_with = {arm.name: arm for arm in (started or settings).arm}
    arms = []
    for arm in settings.arm:
        default = "both" if began_with.get(arm.name, arm).can_endorse else "veto"
        arms.append(arm.model_copy(update={"marks": arm.marks or default}))
    return settings.model_copy(update={"arm": tuple(arms)})


def list_given_keys(settings: Settings) -> tuple[str, ...]:
    """Return the keys that were not left to their defaults, written as in `list_changes`."""
    return tuple(_read_keys(settings, exclude_unset=True))


def list_changes(old: Settings, new: Settings) -> dict[str, tuple[Any, Any]]:
    """Return the old and the new value of each key that differs.

    Keys are written as in messages, such as "arm[1].workers". The value of a key that one side
    lacks is None.
    """
    before = _read_keys(old)
    after = _read_keys(new)
    changes = {}
    for key in before | after:
        if before.get(key) != after.get(key):
            changes[key] = (before.get(key), after.get(key))
    return changes


def _read_keys(settings: Settings, *, exclude_unset: bool = False) -> dict[str, Any]:
    values = settings.model_dump(mode="json", exclude={"recorded"}, exclude_unset=exclude_unset)
    return dict(_flatten(values))


def _flatten(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the full key and the value of each setting, counting a list's sections from 1."""
    if isinstance(value, dict):
        prefix = f"{key}." if key else ""
        for name, inner in value.items():
            yield from _flatten(inner, prefix + name)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for number, inner in enumerate(value, 1):
            yield from _flatten(inner, f"{key}[{number}]")
    else:
        yield key, value
