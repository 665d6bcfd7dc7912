"""The checks that span the sections of a study file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import ValidationError

from crowdclean.core.errors import suggest
from crowdclean.core.values import UNCLEANED
from crowdclean.settings.arm import Arm
from crowdclean.settings.section import require_distinct
from crowdclean.settings.together import check_together

if TYPE_CHECKING:
    from crowdclean.settings.study import Settings


def check_consistency(settings: Settings) -> None:
    """Refuse sections that are each valid, but do not go together.

    Raises:
        ValueError: Some do not. A validator turns that into a message.
    """
    _check_names(settings)
    _check_masks(settings)
    if _is_new(settings):
        settings.wording.check_placeholders()
    if len({arm.task for arm in settings.arm}) > 1:
        raise ValueError(
            "all arms must have one task, as kinds cannot be compared. Make two studies."
        )
    for arm in settings.arm:
        _check_own_sections(settings, arm)
        _check_one_encoder(settings, arm)
    _check_published_splits(settings)
    check_together(settings.arm, settings.crowd, settings.recruitment)


def _is_new(settings: Settings) -> bool:
    """A started study's wording holds the defaults of its time, with their placeholders."""
    return not settings.recorded.given_keys


def _check_names(settings: Settings) -> None:
    require_distinct("arm name", [arm.name for arm in settings.arm])
    gold_names = [gold.name for gold in settings.gold]
    require_distinct("gold name", [UNCLEANED, *gold_names])
    require_distinct("survey question", [question.key for question in settings.survey])


def _check_masks(settings: Settings) -> None:
    has_masks = settings.simulate.masks or any(gold.masks for gold in settings.gold)
    if has_masks and not settings.data.images:
        raise ValueError("masks are for pictures. Add images = true under [data], or remove them.")


def _check_own_sections(settings: Settings, arm: Arm) -> None:
    try:
        _check_masks(settings.for_arm(arm.name))
        if arm.wording and _is_new(settings):
            arm.wording.check_placeholders()
    except ValidationError as invalid:
        problem = invalid.errors()[0]["msg"].removeprefix("Value error, ")
        raise ValueError(f"arm {arm.name!r}, with the study's keys: {problem}") from None
    except ValueError as error:
        raise ValueError(f"arm {arm.name!r}: {error}") from None


def _check_one_encoder(settings: Settings, arm: Arm) -> None:
    embeddings = settings.get_model(arm).embeddings
    if embeddings and arm.embeddings not in (None, embeddings):
        raise ValueError(
            f"arm {arm.name!r} names other embeddings than its model. Remove the arm's."
        )


def _check_published_splits(settings: Settings) -> None:
    for gold in settings.gold:
        for split in settings.get_published_accuracy(gold):
            if split not in settings.splits:
                raise ValueError(
                    f"gold {gold.name!r}: there is no split {split!r}. "
                    f"{suggest(split, settings.splits)}"
                )
