"""The study that `crowdclean clean` makes of a file of documents, or of another study."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from crowdclean.core.errors import CannotFocusError, SettingsError
from crowdclean.models.embeddings import DEFAULT_ENCODER
from crowdclean.settings import Settings
from crowdclean.settings.arm_models import split_by_model
from crowdclean.settings.model import MODEL_KINDS
from crowdclean.study.loading import Study, load_study
from crowdclean.study.proposing import inspect_data
from crowdclean.study.study_file import StudyFile, read_study_file
from crowdclean.study.template import write_path

logger = logging.getLogger(__name__)

_ARM = {"name": "team", "task": "mark"}
_SOURCE = "The options"

# What a list takes over from another study. The rest is about that study's crowd.
_INHERITED_KEYS = {"seed", "question", "note", "training_minutes", "data", "wording"}

_COLOURS = "colours"  # The one way of describing pictures that needs no download.


@dataclass(frozen=True)
class ListOptions:
    """The options of `crowdclean.clean` that describe the study. It explains each."""

    text: str | None = None
    label: str | None = None
    columns: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None
    test: str | Path | None = None
    ood: str | Path | None = None
    unlabelled: str | Path | None = None
    model: str | Path | None = None
    meaning: bool = False


class Draft(NamedTuple):
    """A list's study before it has a name and an arm.

    Attributes:
        keys: Its keys, as a study file would hold them.
        folder: Where their paths start from.
        frames: DataFrames to use instead of files, by the name that the keys give them.
    """

    keys: dict[str, Any]
    folder: Path
    frames: Mapping[str, Any] = {}

    def complete(self, name: str, effect: str) -> StudyFile:
        """Return the study under this name, with marks that have this effect."""
        keys = self.keys | {"name": name, "arm": [_ARM | {"effect": effect}]}
        file = read_study_file(keys, folder=self.folder, source=_SOURCE)
        return file._replace(frames=dict(self.frames))

    def load(self, name: str) -> Study:
        """Return the new study: under `focus` if its model allows that, and else under `remove`."""
        try:
            return load_study(self.complete(name, "focus"))
        except CannotFocusError:
            return load_study(self.complete(name, "remove"))


def draft_from_documents(file: Path, options: ListOptions) -> Draft:
    """Return the settings that `init` would propose, but with nothing to download."""
    found = inspect_data(
        file, text=options.text, label=options.label, sheet=options.sheet, encoding=options.encoding
    )
    logger.warning("%s: %s.", file, found.proposal.description)
    folder = Path.cwd()
    data: dict[str, Any] = dict(found.proposal.data)
    for split, path in found.splits.items():
        if split != "masks":
            data[split] = write_path(path, folder)
    model = {}
    if data.get("images") and not options.meaning:
        model["embeddings"] = _COLOURS
        logger.warning("The model sees only colours. With --meaning, a network sees much more.")
    keys = {"question": found.question, "data": data, "model": model}
    return _apply(options, Draft(keys, folder))


def draft_from_study(study: StudyFile, options: ListOptions) -> Draft:
    """Return the settings for a list on another study's data and main model."""
    keys = study.settings.model_dump(mode="json", include=_INHERITED_KEYS, exclude_unset=True)
    main_model = split_by_model(study.settings)[0].model
    keys["model"] = main_model.model_dump(mode="json", exclude_unset=True)
    return _apply(options, Draft(keys, study.folder, study.frames))


def draft_from_list(
    settings: Settings, folder: Path, file: Path | None, options: ListOptions
) -> Draft:
    """Return the settings of a list that has started, so that no option has to be given again.

    Args:
        settings: Its stored settings.
        folder: Its folder. If that has gone, the study has moved to the working folder.
        file: Its training documents, if they are named again.
        options: What is to differ.
    """
    keys = {key: value for key, value in settings.dump().items() if key in _INHERITED_KEYS}
    keys["model"] = settings.model.model_dump(mode="json")
    if not folder.is_dir():
        folder = Path.cwd()
    if file and not settings.data.images:
        keys["data"]["train"] = write_path(file, folder)
    elif file:
        keys["data"]["train"] = write_path(inspect_data(file).splits["train"], folder)
    if options.text:
        keys["data"]["table"] = False
    return _apply(options, Draft(keys, folder))


def _apply(options: ListOptions, draft: Draft) -> Draft:
    data = dict(draft.keys["data"])
    for key in ("text", "label", "columns", "sheet", "encoding"):
        if value := getattr(options, key):
            data[key] = value
    for key in ("test", "ood", "unlabelled"):
        if path := getattr(options, key):
            data[key] = write_path(Path(path), draft.folder)

    model = dict(draft.keys["model"])
    if options.model:
        model = _choose_model(options.model, model, draft.folder)
    if options.meaning and model.get("embeddings") in (None, _COLOURS):
        model.pop("embeddings", None)  # Pictures have a default of their own.
        if not data.get("images"):
            model["embeddings"] = DEFAULT_ENCODER
    return draft._replace(keys=draft.keys | {"data": data, "model": model})


def _choose_model(given: str | Path, model: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The arguments of another classifier do not apply to the one that is given."""
    if Path(given).is_file():
        chosen = {"fitted": write_path(Path(given), folder)}
    elif given in MODEL_KINDS or ":" in str(given):
        chosen = {"kind": str(given)}
    else:
        raise SettingsError(
            f"--model {given}: there is no such file. Name a fitted pipeline's file, "
            f"module:function, or one of {', '.join(MODEL_KINDS)}."
        )
    if chosen.items() <= model.items():
        return model
    of_classifier = ("kind", "params", "fitted", "fitted_classes")
    return {key: value for key, value in model.items() if key not in of_classifier} | chosen
