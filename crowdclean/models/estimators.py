"""The scikit-learn estimator that a study file describes: one of ours, or the researcher's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from crowdclean.core.errors import ModelError, suggest
from crowdclean.core.seeds import seed_global_generators
from crowdclean.models.branches import read_text_alone
from crowdclean.models.own_imports import describe_error, import_frozen
from crowdclean.models.own_sources import record_code
from crowdclean.models.pipelines import picks_columns
from crowdclean.models.recipes import is_fitted, make_recipe
from crowdclean.models.saved import load_saved
from crowdclean.models.svm import RbfSVM
from crowdclean.settings import Settings
from crowdclean.settings.model import FITTED

# What libraries call the parameter that seeds an estimator.
_SEED_NAMES = ("random_state", "random_seed", "__seed")


def _make_forest() -> Any:
    from sklearn.ensemble import RandomForestClassifier  # Slow to import, and seldom needed.

    return RandomForestClassifier()


_KINDS = {
    "logistic": lambda: LogisticRegression(C=10, class_weight="balanced", max_iter=1000),
    "svm": lambda: RbfSVM(C=10),
    "naive-bayes": lambda: MultinomialNB(alpha=0.1),
    "forest": _make_forest,
}


def build_estimator(settings: Settings, folder: Path) -> Any:
    """Return a new, unfitted estimator in which every unset seed, however deep, is the study's.

    Args:
        settings: The study's settings, whose `model` describes the estimator.
        folder: The study file's folder, in which a researcher's own module sees itself.

    Raises:
        ModelError: A parameter is unknown, or the researcher's function gave no estimator.
    """
    model = settings.model
    if model.kind in _KINDS:
        estimator = build_known_kind(model.kind, model.params)
    elif model.kind == FITTED:
        estimator = _copy_saved(settings, folder)
    else:
        estimator = _copy_returned(settings, folder)
    if settings.data.modality == "text" and picks_columns(estimator):
        estimator = read_text_alone(estimator, settings.data.text)
    if settings.recorded.reads_text:
        estimator = make_pipeline(FunctionTransformer(), estimator)  # So `takes_text` knows it.

    seeds = {}
    for name, value in estimator.get_params().items():
        if f"__{name}".endswith(_SEED_NAMES) and value is None:
            seeds[name] = settings.seed % 2**32
    return estimator.set_params(**seeds)


def build_known_kind(kind: str, params: dict[str, Any]) -> Any:
    """Return a new estimator of one of our own kinds, with `params` over its defaults."""
    estimator = _KINDS[kind]()
    known = estimator.get_params()
    for name in params:
        if name not in known:
            raise ModelError(f"model.params: {kind} has no {name!r}. {suggest(name, known)}")
    estimator.set_params(**params)
    if kind == "logistic" and "alpha" in known:
        _replace_c_by_alpha(estimator, params)
    return estimator


def _replace_c_by_alpha(estimator: LogisticRegression, params: dict[str, Any]) -> None:
    """From version 1.10, scikit-learn wants the penalty's strength as `alpha`, which is 1 / C."""
    alpha = None
    if "alpha" in params:
        alpha = params["alpha"]
    elif isinstance(estimator.C, int | float) and estimator.C:
        alpha = 1 / estimator.C
    estimator.set_params(alpha=alpha, C=LogisticRegression().C)


def load_original(settings: Settings, folder: Path) -> Any:
    """Return the researcher's fitted model, from its file or from their function.

    Raises:
        ModelError: It cannot be loaded, or the file is not the one that the study began with.
    """
    if settings.model.fitted:
        return load_saved(settings, folder)
    return call_user_function(settings, folder)


def call_user_function(settings: Settings, folder: Path) -> Any:
    """Return whatever the function `model.kind` returns.

    Raises:
        ModelError: It cannot be imported, or it fails.
    """
    settings = record_code(settings, folder)
    name, function = settings.model.kind.split(":")
    with _report_no_classifier(settings.model.kind):
        # Only the first call imports the module, so what it draws must not shift later draws.
        with seed_global_generators(settings.seed):
            module = import_frozen(name, settings.recorded.own_modules, folder)
        with seed_global_generators(settings.seed):
            return getattr(module, function)(**settings.model.params)


def _copy_returned(settings: Settings, folder: Path) -> Any:
    returned = call_user_function(settings, folder)
    original = settings.recorded.original
    with _report_no_classifier(settings.model.kind):
        if original and is_fitted(returned):
            return make_recipe(returned, original.classes)
        return clone(returned)


def _copy_saved(settings: Settings, folder: Path) -> Any:
    saved = load_original(settings, folder)
    assert settings.recorded.original
    try:
        recipe = make_recipe(saved, settings.recorded.original.classes)
        return recipe.set_params(**settings.model.params)
    except Exception as error:  # The user's own code may raise anything.
        raise ModelError(
            f"model.fitted: no unfitted copy of this {type(saved).__name__} can be made to retrain "
            f'({describe_error(error)[:200]}). Add kind = "logistic" under [model] to retrain '
            "that, with yours as the line to beat."
        ) from error


@contextmanager
def _report_no_classifier(kind: str) -> Iterator[None]:
    name, function = kind.split(":")
    try:
        yield
    except (Exception, SystemExit) as error:  # The user's own code may raise anything.
        raise ModelError(
            f"model.kind: {kind!r} gave no classifier ({describe_error(error)}). "
            f"Put {name}.py beside the study file or install it, load any other module of your "
            f"own with an import statement, and have {function}() return a scikit-learn "
            "classifier or pipeline."
        ) from error
