"""A study file together with the data that it names."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from crowdclean.core.documents import Dataset
from crowdclean.core.errors import CannotFocusError, ModelError, SettingsError
from crowdclean.core.time_limit import TimeLimit
from crowdclean.explainers.methods import REQUIREMENTS
from crowdclean.explainers.own import import_explainer
from crowdclean.modalities import get_modality
from crowdclean.modalities.text.probing import learns_from_text
from crowdclean.models.estimators import build_estimator, list_steps, takes_text
from crowdclean.settings import Settings
from crowdclean.settings.arm_models import has_several_models, list_arm_names, split_by_model
from crowdclean.settings.model import MODEL_KINDS
from crowdclean.study.dataset import hash_dataset
from crowdclean.study.model_limits import find_focus_obstacle, require_room_for_meaning
from crowdclean.study.names import require_distinct_names
from crowdclean.study.original import adopt_columns, match_original, notice_original
from crowdclean.study.study_file import StudyFile, read_study_file
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.instructions import require_fair_quiz


@dataclass(frozen=True)
class Study:
    """A study's checked settings and its data, ready to check, simulate or serve.

    `load_study` makes one. Passing it on in place of a study file saves reading the data again.

    Attributes:
        settings: The study file's keys, with defaults for those that it leaves out.
        dataset: The training documents, the held-out splits and the word lists.
        folder: The folder in which the study's relative paths and its own modules are sought.
    """

    settings: Settings
    dataset: Dataset
    folder: Path

    @cached_property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each split and list, by which a change in the data is noticed."""
        return hash_dataset(self.dataset, get_modality(self.settings).get_source)


# The forms in which a caller may give a study. `load_study` explains them.
StudySource: TypeAlias = str | Path | Mapping[str, Any] | Study | StudyFile


def load_study(study: StudySource) -> Study:
    """Read a study's settings and data, and check that they fit together.

    Args:
        study: One of these:

            - The path of a study file. Paths in it are relative to its folder.
            - The name of a study that ships with crowdclean, such as "demo".
            - A dictionary with a study file's keys. Paths in it are relative to the working
              folder, and a DataFrame may stand for any file of documents.
            - A `Study`, which is returned as it is.

    Raises:
        CrowdcleanError: The settings are wrong, or the data cannot be used. The message says
            where the problem is and how to mend it.

    Example:
        >>> import pandas as pd
        >>> import crowdclean
        >>> posts = pd.DataFrame(
        ...     {
        ...         "text": ["a new comet", "back in orbit", "a late goal", "on the rink"],
        ...         "label": ["space", "space", "sport", "sport"],
        ...     }
        ... )
        >>> study = crowdclean.load_study(
        ...     {"name": "posts", "data": {"train": posts}, "arm": [{"name": "crowd"}]}
        ... )
        >>> study.dataset.classes
        ('space', 'sport')
        >>> len(study.dataset.train), len(study.dataset.held_out["test"])
        (2, 2)
    """
    if isinstance(study, Study):
        return study

    file = read_study_file(study)
    with _name_source(file.source):
        settings = notice_original(file.settings, file.folder)
        settings = adopt_columns(settings, file.folder)
    file = file._replace(settings=settings)
    require_distinct_names(settings, file.source)
    require_suitable(settings, file.folder, file.source)
    dataset = get_modality(settings).define_features(file.read_data(), settings, file.folder)
    with _name_source(file.source):
        settings, dataset = match_original(settings, file.folder, dataset)
    for part in split_by_model(settings):
        if _reads_text_unannounced(part, file.folder, dataset):
            settings = _record_reading_text(settings, list_arm_names(part))
            require_suitable(settings, file.folder, file.source)
    return Study(settings, dataset, file.folder)


@contextmanager
def _name_source(source: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise SettingsError(f"{source}: {error}") from error


def _record_reading_text(settings: Settings, arms: list[str]) -> Settings:
    with_own_model = [name for name in arms if settings.get_arm(name).model]
    if with_own_model != arms:
        settings = settings.record(reads_text=True)
    known = settings.recorded.arms_reading_text
    return settings.record(arms_reading_text=(*known, *with_own_model))


def _reads_text_unannounced(settings: Settings, folder: Path, dataset: Dataset) -> bool:
    if settings.model.kind in MODEL_KINDS or settings.data.modality != "text":
        return False
    estimator = build_estimator(settings, folder)
    if takes_text(estimator):
        return False
    limit = TimeLimit(settings.training_minutes, "the uncleaned model")
    return limit.call(partial(learns_from_text, estimator, dataset.train))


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
        with _name_source(place):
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
