"""A researcher's own explainer, which is a function from a `Case` to its features' weights."""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from crowdclean.core.errors import ModelError, suggest
from crowdclean.core.seeds import derive_seed, make_rng, seed_global_generators
from crowdclean.core.values import Array
from crowdclean.explainers.building import make_empty_explanation, make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.modalities.learner import TrainedModel
from crowdclean.modalities.perturber import KEPT, Changes, Perturber
from crowdclean.models.own_imports import describe_error, import_frozen
from crowdclean.models.own_sources import record_code
from crowdclean.settings import Settings

# A column that is switched off takes its cell from each of this many training rows in turn.
_N_STAND_INS = 10


@dataclass(frozen=True)
class Case:
    """One prediction, as a researcher's own explainer is given it.

    Attributes:
        document: The text, or the row as a dictionary of cells as they were typed.
        features: The names of the document's words, columns or concepts that the model can use.
        label: The predicted class.
        predict: Takes a matrix of copies by features, with 1 where a copy keeps a feature and 0
            where it does not. Returns the probability of `label` for each copy.
        model: The fitted pipeline, which takes raw documents.
        seed: A seed for this document. Python's and NumPy's global generators already have it.
    """

    document: Any
    features: list[str]
    label: str
    predict: Callable[[Any], Array]
    model: Any
    seed: int


def import_explainer(name: str, settings: Settings, folder: Path) -> Callable[[Case], Any]:
    """Return the function of this "module:function", from the code that the study recorded.

    Raises:
        ModelError: The module cannot be imported, or has no such function.
    """
    module_name, function_name = name.split(":")
    modules = record_code(settings, folder).recorded.own_modules  # A sweep may name a new one.
    try:
        with seed_global_generators(settings.seed):
            module = import_frozen(module_name, modules, folder)
        function: Callable[[Case], Any] = getattr(module, function_name)
    except (Exception, SystemExit) as error:  # The user's own code may raise anything.
        raise ModelError(
            f"The explainer {name!r} cannot be loaded ({describe_error(error)}). Put "
            f"{module_name}.py, with a function {function_name}(case), beside the study file, and "
            "install what it imports."
        ) from error
    return function


def explain_by_own(
    name: str, model: TrainedModel, split: str, rows: Sequence[int], n_words: int, seed: int
) -> list[Explanation]:
    """Return the explanations that a researcher's function gives for some rows of a split.

    Raises:
        ModelError: The function failed, or returned something other than weights.
    """
    learner = model.learner
    function = import_explainer(name, learner.settings, learner.folder)
    perturber = learner.make_perturber(model, split, np.array(rows))
    documents = learner.splits[split].take(rows)
    stand_ins = make_rng(seed, "stand-ins").permutation(perturber.n_stand_ins)[:_N_STAND_INS]

    explanations = []
    for row, document_id in enumerate(documents.ids):
        features = perturber.list_features(row)
        if len(features) == 0:
            explanations.append(make_empty_explanation(perturber, row))
            continue
        names = [perturber.names[feature] for feature in features]
        case = Case(
            document=copy(documents.contents[row]),
            features=list(names),
            label=str(perturber.classes[perturber.labels[row]]),
            predict=partial(_predict, perturber, row, stand_ins),
            model=model.pipeline,
            seed=derive_seed(seed, document_id),
        )
        try:
            weights = _read_weights(_call(function, case), names)
        except ModelError as error:
            raise ModelError(
                f"The explainer {name!r}, on document {document_id!r}: {error}"
            ) from error
        explanations.append(make_explanation(perturber, row, features, weights, n_words))
    return explanations


def _call(function: Callable[[Case], Any], case: Case) -> Any:
    try:
        with seed_global_generators(case.seed):
            return function(case)
    except ModelError:
        raise
    except (Exception, SystemExit) as error:  # The user's own code may raise anything.
        raise ModelError(f"it failed ({describe_error(error)}). Correct the function.") from error


def _predict(perturber: Perturber, row: int, stand_ins: Array, kept: Any) -> Array:
    """Return the predicted class's probability in each copy, as a mean over the stand-ins."""
    features = perturber.list_features(row)
    kept = np.asarray(kept)
    if kept.shape[1:] != features.shape or len(kept) == 0 or not np.isin(kept, (0, 1)).all():
        raise ModelError(
            f"case.predict got an array of shape {kept.shape}. Give it only 0 and 1, with a row "
            f"for each copy and a column for each of the {len(features)} case.features."
        )
    rows = np.full(len(kept), row)
    changed = np.tile(features, (len(kept), 1))
    probabilities = []
    for stand_in in stand_ins:
        changes = Changes(rows, changed, np.where(kept == 1, KEPT, stand_in))
        answers = perturber.answer_changes(changes)
        probabilities.append(answers.probabilities[:, perturber.labels[row]])
    return np.asarray(np.mean(probabilities, axis=0))


def _read_weights(returned: Any, names: list[str]) -> Array:
    """Return a weight for each feature, from a list of them all or a dictionary of some."""
    if isinstance(returned, pd.Series):
        returned = returned.to_dict()
    if isinstance(returned, Mapping):
        unknown = [str(name) for name in returned if name not in names]
        if unknown:
            raise ModelError(
                f"{unknown[0]!r} is not one of case.features, so it cannot have a weight. "
                f"{suggest(unknown[0], names)}"
            )
        returned = [returned.get(name, 0) for name in names]

    weights = _convert_to_numbers(returned)
    if weights is None or weights.shape != (len(names),):
        found = (
            f"numbers of shape {weights.shape}" if weights is not None else reprlib.repr(returned)
        )
        raise ModelError(
            f"it returned {found}. Return one number for each of the {len(names)} case.features, "
            "or a dictionary from features to numbers."
        )
    is_usable = np.abs(weights) <= np.finfo(np.float32).max
    if not is_usable.all():
        first = is_usable.argmin()
        raise ModelError(f"the weight of {names[first]!r} is {weights[first]}. Return finite ones.")
    return weights


def _convert_to_numbers(returned: Any) -> Array | None:
    try:
        array = np.asarray(returned)
    except (ValueError, TypeError, RuntimeError):  # Such as lists of unequal lengths.
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None
