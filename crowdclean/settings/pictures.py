"""The defaults that differ for pictures, and the keys that only they have."""

from collections.abc import Sequence
from typing import Any

from crowdclean.settings.crowd import Simulate
from crowdclean.settings.data import Data
from crowdclean.settings.gold import Gold

_MODEL_DEFAULTS = {"embeddings": "facebook/dinov2-small"}
_ARM_DEFAULTS = {"words": 5}  # More regions would clutter a picture.


def apply_picture_defaults(given: Any) -> Any:
    """Return a study file's keys with those defaults, if its documents are pictures."""
    data = given.get("data") if isinstance(given, dict) else None
    if not isinstance(data, dict) or data.get("images") is not True:
        return given
    completed = given | {"model": _fill_in(given.get("model", {}), _MODEL_DEFAULTS)}
    if isinstance(given.get("arm"), list | tuple):
        completed["arm"] = [_fill_in(arm, _ARM_DEFAULTS) for arm in given["arm"]]
    return completed


def check_picture_keys(data: Data, gold: Sequence[Gold], simulate: Simulate) -> None:
    """Raise a `ValueError` if masks are given for documents that are no pictures."""
    has_masks = simulate.masks or any(standard.masks for standard in gold)
    if has_masks and not data.images:
        raise ValueError("masks are for pictures. Add images = true under [data], or remove them.")


def _fill_in(section: Any, defaults: dict[str, Any]) -> Any:
    """A section of the wrong type is left as it is, to be refused with the usual message."""
    if isinstance(section, dict):
        return defaults | section
    return section
