"""Noticing a researcher's fitted model, and matching it to the study's data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import sklearn

from crowdclean.core.documents import TRAIN, Dataset
from crowdclean.core.errors import ModelError
from crowdclean.core.names import join_with_and, name_split
from crowdclean.core.notes import Note
from crowdclean.data.table import as_category, normalise_name
from crowdclean.modalities.original import OriginalLearner
from crowdclean.models.branches import list_read_columns
from crowdclean.models.estimators import call_user_function, load_original
from crowdclean.models.own_imports import describe_error
from crowdclean.models.pipelines import takes_text
from crowdclean.models.recipes import is_fitted
from crowdclean.models.relabelling import match_classes
from crowdclean.models.saved import describe_other_version, record_file
from crowdclean.settings import Data, Settings
from crowdclean.settings.recorded import Original

_N_TRIED_PER_CLASS = 100
_METHODS = ("predict_proba", "decision_function", "predict")


def notice_original(settings: Settings, folder: Path) -> Settings:
    """Return the settings with `recorded.original`, if they name or make a fitted model.

    Raises:
        ModelError: The file cannot be loaded, or does not suit this kind of study.
    """
    if any(arm.model and "fitted" in arm.model.model_fields_set for arm in settings.arm):
        raise ModelError("a study has one fitted model. Name it under [model], not in an arm.")
    if settings.model.fitted and settings.data.images:
        raise ModelError("model.fitted: it is for texts and tables, not pictures. Remove it.")
    if settings.model.fitted:
        return settings.record(original=record_file(settings, folder))
    if ":" in settings.model.kind and not settings.data.images:
        model = call_user_function(settings, folder)
        if is_fitted(model) and _reads_documents(model, settings):
            return settings.record(original=Original())
    return settings


def adopt_columns(settings: Settings, folder: Path) -> Settings:
    """Return the settings with `columns` defaulting to those that the fitted model reads."""
    data = settings.data
    if not _leaves_columns_open(data) or settings.recorded.original is None:
        return settings
    read = list_read_columns(load_original(settings, folder))
    others = tuple(name for name in read if normalise_name(name) != normalise_name(data.text))
    reads_text = len(others) < len(read)
    return _set_columns(settings, others) if reads_text else settings


def keep_adopted_columns(settings: Settings, started: Settings) -> Settings:
    """Return what `adopt_columns` gave when the study started, without loading the model."""
    if not _leaves_columns_open(settings.data) or started.recorded.original is None:
        return settings
    return _set_columns(settings, started.data.columns)


def match_original(settings: Settings, folder: Path, dataset: Dataset) -> tuple[Settings, Dataset]:
    """Try the fitted model on training documents, and record which class is which.

    Returns:
        The settings with that record, and the data with notes on what had to be assumed.

    Raises:
        ModelError: The model fails on these documents, or has other classes.
    """
    original = settings.recorded.original
    if original is None:
        return settings, dataset
    learner = OriginalLearner(settings, folder, dataset.train, {})
    if not any(hasattr(learner.model, method) for method in _METHODS):
        raise ModelError(
            f"model.fitted: the file holds a {type(learner.model).__name__}, which cannot predict. "
            "Save the whole fitted pipeline, and nothing else."
        )

    shuffled = learner.sample_rows(TRAIN, len(dataset.train))
    labels = np.array(dataset.train.labels)
    by_class = [shuffled[labels[shuffled] == name][:_N_TRIED_PER_CLASS] for name in dataset.classes]
    rows = np.concatenate(by_class)
    inputs = learner.read(TRAIN, rows)
    _require_answers(learner.model, inputs, settings)
    given = settings.model.fitted_classes
    classes = match_classes(learner.model, inputs, labels[rows].tolist(), given)

    original = original.model_copy(update={"classes": classes})
    assumptions = _list_assumptions(original, is_given=bool(given))
    notes = (*dataset.notes, *assumptions, *_list_unscored(settings))
    return settings.record(original=original), replace(dataset, notes=notes)


def _leaves_columns_open(data: Data) -> bool:
    return data.modality == "text" and not data.dataset and "columns" not in data.model_fields_set


def _set_columns(settings: Settings, columns: tuple[str, ...]) -> Settings:
    if not columns:
        return settings
    data = settings.data.model_copy(update={"columns": columns})
    return settings.model_copy(update={"data": data})


def _reads_documents(model: Any, settings: Settings) -> bool:
    """A classifier that was fitted on some matrix of numbers can only serve as a recipe."""
    if hasattr(model, "feature_names_in_"):
        return True
    return not settings.data.table and takes_text(getattr(model, "best_estimator_", model))


def _require_answers(model: Any, inputs: Any, settings: Settings) -> None:
    method = next(name for name in _METHODS if hasattr(model, name))
    try:
        getattr(model, method)(inputs)
    except Exception as error:  # The user's own code may raise anything.
        raise ModelError(
            f"The fitted model fails on the training documents ({describe_error(error)[:300]}). "
            f"{_advise(model, inputs, settings)}"
        ) from error


def _advise(model: Any, inputs: Any, settings: Settings) -> str:
    given = {normalise_name(str(name)) for name in getattr(inputs, "columns", ())}
    fitted_on = getattr(model, "feature_names_in_", ())
    lacking = [f'"{name}"' for name in fitted_on if normalise_name(name) not in given]
    if lacking:
        key = "include" if settings.data.table else "columns"
        return f"It was also fitted on {join_with_and(lacking)}: list those as {key} under [data]."
    assert settings.recorded.original
    if saved_with := settings.recorded.original.saved_with:
        return describe_other_version(saved_with)
    return "Give the whole fitted pipeline, which takes documents as your file has them."


def _list_unscored(settings: Settings) -> list[Note]:
    notes = []
    for split in settings.splits:
        if split not in settings.original_splits:
            text = (
                f"The original model gets no score {name_split(split)}: those documents come from "
                "the training file, so it may have been trained on them. "
                f"For a score, name a file that it has not seen as {split} under [data]."
            )
            notes.append(Note(text, is_guess=split == settings.main_split))
    return notes


def _list_assumptions(original: Original, *, is_given: bool) -> list[Note]:
    notes = []
    pairs = original.classes.items()
    if not is_given and any(as_category(own) != as_category(name) for own, name in pairs):
        meanings = join_with_and(f"{own} for {name!r}" for own, name in pairs)
        text = f"By its answers for training documents, the fitted model says {meanings}."
        notes.append(Note(f"{text} If not, set fitted_classes under [model].", is_guess=True))
    if original.saved_with:
        text = (
            f"The fitted model was saved with scikit-learn {original.saved_with}, and is scored "
            f"with {sklearn.__version__}. Compare a few of its predictions with those in service."
        )
        notes.append(Note(text, is_guess=True))
    return notes
