"""A study file together with the data that it names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from crowdclean.core.documents import TRAIN, Dataset
from crowdclean.core.errors import ModelError, SettingsError, suggest
from crowdclean.explainers.methods import REQUIREMENTS
from crowdclean.modalities import get_modality
from crowdclean.models.estimators import build_estimator, list_steps
from crowdclean.settings import Arm, Settings, find_study_file, parse_settings, read_settings
from crowdclean.study.dataset import hash_dataset, load_dataset
from crowdclean.tasks import get_task_kind


@dataclass(frozen=True)
class Study:
    """Checked settings and their data, ready to simulate or serve."""

    settings: Settings
    dataset: Dataset
    folder: Path  # Where the study file's relative paths and modules are.

    @cached_property
    def hashes(self) -> dict[str, str]:
        return hash_dataset(self.dataset)


def load_study(study: "str | Path | Mapping[str, Any] | Study") -> Study:
    """A study from a file, the name of a shipped one, or a dictionary with a study file's keys.

    In a dictionary, `train`, `test` and `ood` under `data` may be DataFrames.
    """
    if isinstance(study, Study):
        return study
    frames: dict[str, Any] = {}
    if isinstance(study, Mapping):
        source, folder = "The study", Path.cwd()
        settings = parse_settings(Settings, _name_frames(study, frames), source=source)
    else:
        path = find_study_file(study)
        source = str(path)
        folder = path.resolve().parent
        settings = read_settings(path)
    require_suitable(settings, folder, source)
    dataset = load_dataset(settings, folder, frames)
    for name in settings.wording.labels.keys() - set(dataset.classes):
        raise SettingsError(
            f"{source}: wording.labels: there is no class {name!r}. {suggest(name, dataset.classes)}"
        )
    return Study(settings, dataset, folder)


def require_suitable(settings: Settings, folder: Path, source: str) -> None:
    """Refuse settings that do not suit the study's documents, kind of task or model.

    Args:
        settings: The settings to check.
        folder: Where a researcher's own model may be.
        source: What opens an error's message, such as the study file's path.
    """
    try:
        get_modality(settings).check_settings(settings)
        get_task_kind(settings).check_settings(settings)
        estimator = build_estimator(settings, folder)
    except (SettingsError, ModelError) as error:
        raise SettingsError(f"{source}: {error}") from error
    for arm in settings.arm:
        try:
            _require_suitable_arm(arm, settings, estimator)
        except ModelError as error:
            raise SettingsError(f"{source}: arm {arm.name!r}: {error}") from error


def _require_suitable_arm(arm: Arm, settings: Settings, estimator: Any) -> None:
    if arm.explainer in REQUIREMENTS:
        REQUIREMENTS[arm.explainer](list_steps(estimator)[-1])
    if arm.effect != "focus":
        return
    # A tree's splits do not change when a feature is scaled.
    if settings.model.kind == "forest" or not get_modality(settings).can_scale_features(estimator):
        raise ModelError(
            '"focus" scales words, which tables, forests and whole pipelines do not allow. '
            'Use "remove".'
        )


def _name_frames(value: Any, frames: dict[str, Any], key: str = TRAIN) -> Any:
    """The same settings with paths as strings, and each DataFrame replaced by the name under which `frames` has it."""
    if hasattr(value, "itertuples"):
        frames[name := f"DataFrame {len(frames) + 1} ({key})"] = value
        return name
    if isinstance(value, Mapping):
        return {name: _name_frames(inner, frames, name) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_name_frames(inner, frames, key) for inner in value]
    return str(value) if isinstance(value, Path) else value
