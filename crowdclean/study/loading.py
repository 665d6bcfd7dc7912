"""A study file together with the data that it names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

from crowdclean.core.documents import Dataset
from crowdclean.core.time_limit import TimeLimit
from crowdclean.modalities import get_modality
from crowdclean.modalities.text.probing import learns_from_text
from crowdclean.models.estimators import build_estimator
from crowdclean.models.pipelines import takes_text
from crowdclean.settings import Settings
from crowdclean.settings.arm_models import list_arm_names, split_by_model
from crowdclean.settings.model import MODEL_KINDS
from crowdclean.study.dataset import hash_dataset
from crowdclean.study.names import require_distinct_names
from crowdclean.study.original import adopt_columns, match_original, notice_original
from crowdclean.study.requirements import naming_source, require_suitable
from crowdclean.study.study_file import StudyFile, read_study_file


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
    with naming_source(file.source):
        settings = notice_original(file.settings, file.folder)
        settings = adopt_columns(settings, file.folder)
    file = file._replace(settings=settings)
    require_distinct_names(settings, file.source)
    require_suitable(settings, file.folder, file.source)
    dataset = get_modality(settings).define_features(file.read_data(), settings, file.folder)
    with naming_source(file.source):
        settings, dataset = match_original(settings, file.folder, dataset)
    for part in split_by_model(settings):
        if _reads_text_unannounced(part, file.folder, dataset):
            settings = _record_reading_text(settings, list_arm_names(part))
            require_suitable(settings, file.folder, file.source)
    return Study(settings, dataset, file.folder)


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
