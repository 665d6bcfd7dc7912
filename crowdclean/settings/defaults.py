"""The defaults of one section that depend on another. They apply before any key is checked."""

from typing import Any

_MODEL_DEFAULTS = {"embeddings": "facebook/dinov2-small"}
_ARM_DEFAULTS = {"words": 5}  # More regions would clutter a picture.

# These tasks take longer than cleaning: documents are read whole, or read twice and written about.
_LONGER_TASKS = ("predict", "rate")
_LONGER_TASK_DEFAULTS = {"minutes": 12}


def apply_picture_defaults(given: Any) -> Any:
    """Return a study file's keys with the defaults for pictures, if its documents are pictures."""
    data = given.get("data") if isinstance(given, dict) else None
    if not isinstance(data, dict) or data.get("images") is not True:
        return given
    completed = given | {"model": _fill_in(given.get("model", {}), _MODEL_DEFAULTS)}
    if isinstance(given.get("arm"), list | tuple):
        completed["arm"] = [_fill_in(arm, _ARM_DEFAULTS) for arm in given["arm"]]
    return completed


def apply_task_minutes(given: Any) -> Any:
    """Return a study file's keys with a longer expected time, if its kind of task needs that."""
    match given:
        case {"arm": [{"task": task}, *_]} if task in _LONGER_TASKS:
            recruitment = _fill_in(given.get("recruitment", {}), _LONGER_TASK_DEFAULTS)
            return given | {"recruitment": recruitment}
    return given


def _fill_in(section: Any, defaults: dict[str, Any]) -> Any:
    """A section of the wrong type is left as it is, to be refused with the usual message."""
    if isinstance(section, dict):
        return defaults | section
    return section
