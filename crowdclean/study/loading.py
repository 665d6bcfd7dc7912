"""A study file together with the data that it names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from crowdclean.core.documents import TRAIN, Dataset
from crowdclean.core.errors import ModelError, SettingsError, suggest
from crowdclean.explainers.methods import REQUIREMENTS
from crowdclean.models.estimators import build_estimator, list_steps, takes_text
from crowdclean.settings import Settings, find_study_file, parse_settings, read_settings
from crowdclean.study.dataset import hash_dataset, load_dataset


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
    """Refuse a model that cannot be built, and an explainer or effect that does not suit it."""
    key = ""
    try:
        estimator = build_estimator(settings, folder)
        for arm in settings.arm:
            key = f"arm {arm.name!r}: "
            if arm.explainer in REQUIREMENTS:
                REQUIREMENTS[arm.explainer](list_steps(estimator)[-1])
            if arm.effect == "focus" and (
                settings.data.table or settings.model.kind == "forest" or takes_text(estimator)
            ):
                raise ModelError(
                    '"focus" scales words, which tables, forests and whole pipelines do not allow. Use "remove".'
                )
    except ModelError as error:
        raise SettingsError(f"{source}: {key}{error}") from error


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
