"""Reading a study's settings, code and data, without judging whether it could start."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from crowdclean.core.documents import TRAIN, Dataset
from crowdclean.core.errors import SettingsError, suggest
from crowdclean.modalities.table.naming import require_known_names
from crowdclean.models.own_sources import record_code
from crowdclean.settings import Settings, Wording, find_study_file, parse_settings, read_settings
from crowdclean.settings.recorded import Recorded
from crowdclean.study.dataset import load_dataset


class StudyFile(NamedTuple):
    """A study's settings and code as they were read. None of that code has been run.

    Attributes:
        settings: The settings, with the code of the researcher's own model.
        folder: The folder that their relative paths start from.
        frames: DataFrames to use instead of files, by the name that the settings give them.
        source: What opens an error's message, such as the study file's path.
    """

    settings: Settings
    folder: Path
    frames: dict[str, Any]
    source: str

    def read_data(self) -> Dataset:
        """Return the data that the settings name, and check that the wording fits it."""
        dataset = load_dataset(self.settings, self.folder, self.frames)
        documents = list(dataset.train.contents)
        for split in dataset.held_out.values():
            documents += split.contents
        for source, wording in self._list_wordings().items():
            _require_known_classes(wording, dataset, source)
            require_known_names(wording, documents, source)
        return dataset

    def _list_wordings(self) -> dict[str, Wording]:
        """Return the study's wording and each arm's own, by what opens a message about it."""
        wordings = {self.source: self.settings.wording}
        for arm in self.settings.arm:
            if arm.wording:
                own = self.settings.for_arm(arm.name).wording
                wordings[f"{self.source}: arm {arm.name!r}"] = own
        return wordings


def read_study_file(
    study: str | Path | Mapping[str, Any] | StudyFile,
    *,
    folder: Path | None = None,
    source: str = "The study",
) -> StudyFile:
    """Read the settings of a study that is given as for `load_study`, and its model's code.

    Args:
        study: The study. One that has been read already is returned as it is.
        folder: For a dictionary, where its paths start from, if not from the working folder.
        source: For a dictionary, what opens an error's message.
    """
    if isinstance(study, StudyFile):
        return study
    frames: dict[str, Any] = {}
    if isinstance(study, Mapping):
        folder = folder or Path.cwd()
        settings = parse_settings(Settings, _extract_frames(study, frames), source=source)
    else:
        path = find_study_file(study)
        source = str(path)
        folder = path.resolve().parent
        settings = read_settings(path)
    settings = settings.model_copy(update={"recorded": Recorded()})
    return StudyFile(record_code(settings, folder), folder, frames, source)


def _require_known_classes(wording: Wording, dataset: Dataset, source: str) -> None:
    for name in wording.labels:
        if name not in dataset.classes:
            raise SettingsError(
                f"{source}: wording.labels: there is no class {name!r}. "
                f"{suggest(name, dataset.classes)}"
            )


def _extract_frames(value: Any, frames: dict[str, Any], key: str = TRAIN) -> Any:
    """Return the settings as a study file could hold them, and move their DataFrames to `frames`.

    Each DataFrame is replaced by its name in `frames`, and each `Path` by a string.

    Args:
        value: The settings, or a part of them.
        frames: The DataFrames found so far, by name.
        key: The key under which `value` stands. It goes into a DataFrame's name.
    """
    is_frame = hasattr(value, "itertuples")  # This spares the web server from importing pandas.
    if is_frame:
        name = f"DataFrame {len(frames) + 1} ({key})"
        frames[name] = value
        return name
    if isinstance(value, Mapping):
        return {name: _extract_frames(inner, frames, name) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_extract_frames(inner, frames, key) for inner in value]
    if isinstance(value, Path):
        return str(value)
    return value
