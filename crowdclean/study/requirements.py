"""Refusing settings that do not suit a study's documents, kind of task or model."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crowdclean.core.errors import CannotFocusError, ModelError, SettingsError
from crowdclean.explainers.methods import REQUIREMENTS
from crowdclean.explainers.own import import_explainer
from crowdclean.modalities import get_modality
from crowdclean.models.estimators import build_estimator
from crowdclean.models.pipelines import list_steps
from crowdclean.settings import Settings
from crowdclean.settings.arm_models import has_several_models, split_by_model
from crowdclean.study.model_limits import find_focus_obstacle, require_room_for_meaning
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.instructions import require_fair_quiz


def require_suitable(settings: Settings, folder: Path, source: str) -> None:
    """Refuse settings that do not suit the study's documents, kind of task or model.

    Args:
        settings: The settings to check.
        folder: Where a researcher's own model may be.
        source: What opens an error's message, such as the study file's path.

    Raises:
        SettingsError: A setting does not suit them.
    """
    try:
        _require_comparable_models(settings)
        get_task_kind(settings).check_settings(settings)
        if not get_task_kind(settings).retrains:
            _require_no_cleaning(settings)
        require_fair_quiz(settings)
    except SettingsError as error:
        raise SettingsError(f"{source}: {error}") from error
    for part in split_by_model(settings):
        first_arm = settings.get_arm(part.arm[0].name)
        place = f"{source}: arm {first_arm.name!r}" if first_arm.model else source
        estimator = _build_suitable_estimator(part, folder, place)
        _require_suitable_arms(part, estimator, folder, source)


def _require_comparable_models(settings: Settings) -> None:
    for arm in settings.arm:
        embeddings = settings.for_arm(arm.name).model.embeddings
        if settings.data.images and embeddings != settings.model.embeddings:
            raise SettingsError(
                f"arm {arm.name!r}: model.embeddings: all arms share the kinds of region that one "
                "network finds. Name it under [model], or make two studies."
            )
        if arm.compare and has_several_models(settings):
            raise SettingsError(
                f"arm {arm.name!r}: compare names gold standards, which are trained with one "
                "model for the whole study. Give all arms the same model, or make two studies."
            )


def _build_suitable_estimator(settings: Settings, folder: Path, place: str) -> Any:
    try:
        get_modality(settings).check_settings(settings)
        estimator = build_estimator(settings, folder)
        if settings.model.embeddings and not settings.data.images:
            require_room_for_meaning(settings, estimator)
    except (SettingsError, ModelError) as error:
        raise SettingsError(f"{place}: {error}") from error
    return estimator


def _require_suitable_arms(settings: Settings, estimator: Any, folder: Path, source: str) -> None:
    for arm in settings.arm:
        place = f"{source}: arm {arm.name!r}"
        with naming_source(place):
            if arm.explainer in REQUIREMENTS:
                require_explainable = REQUIREMENTS[arm.explainer]
                require_explainable(list_steps(estimator)[-1])
            if arm.has_own_explainer:
                import_explainer(arm.explainer, settings, folder)
            obstacle = arm.effect == "focus" and find_focus_obstacle(settings, estimator)
        if obstacle:
            raise CannotFocusError(
                f'{place}: "focus" scales words, {obstacle}. Set effect = "remove" in this arm.'
            )


def _require_no_cleaning(settings: Settings) -> None:
    """Answers that change no model leave nothing for a second round, and are not marks."""
    for arm in settings.arm:
        if len(arm.branches) > 1:
            raise SettingsError(
                f"arm {arm.name!r}: a {arm.task} arm has one round. Give branches a single number."
            )
        if arm.marks == "both":
            raise SettingsError(f"arm {arm.name!r}: a {arm.task} task has no marks. Remove marks.")


@contextmanager
def naming_source(source: str) -> Iterator[None]:
    """Raise a model's fault in the `with` block as a `SettingsError` that opens with `source`."""
    try:
        yield
    except ModelError as error:
        raise SettingsError(f"{source}: {error}") from error
