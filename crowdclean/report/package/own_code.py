"""Deciding whether a replay may run the code that a package names.

A package is someone else's file. It holds no code, but its `model.kind` could name any function
on the reader's machine, with any arguments.
"""

import hashlib
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from sklearn.base import BaseEstimator

from crowdclean.core.errors import ModelError
from crowdclean.models.own_sources import record_code
from crowdclean.models.saved import record_file
from crowdclean.report.package.contents import PACKAGE_FILE, hash_own_modules
from crowdclean.report.package.finding import search
from crowdclean.report.package.settings_text import get_file_name
from crowdclean.settings import Arm, Data, Settings
from crowdclean.settings.model import FITTED, MODEL_KINDS, Model


def adopt_code(
    settings: Settings, hashes: dict[str, str], export: Path, data: Path, allow: Collection[str]
) -> Settings:
    """Return the settings with the code of their models, which is read here and not run.

    Args:
        settings: A package's settings.
        hashes: The SHA-256 of each module that the study used.
        export: The package's folder. Code that lies in it came with the package.
        data: The folder of the data, in which the reader has put the code.
        allow: The values of `model.kind` that may run wherever and whatever their code is.

    Raises:
        ModelError: The code is not beside the data, or is not the study's.
    """
    kinds = {settings.model.kind, *(settings.for_arm(arm.name).model.kind for arm in settings.arm)}
    for kind in sorted(kinds.difference(MODEL_KINDS, [FITTED], allow)):
        if problem := _find_problem(kind, hashes, export, data):
            raise ModelError(
                f"The study's model is made by {kind!r}, and {problem}. Read the study's code and "
                "put it beside the data, outside the export. Or, to run whatever that name finds "
                f"here with the arguments in {PACKAGE_FILE}, add --allow {kind}"
            )
    return record_code(_adopt_fitted(settings, data, is_allowed=FITTED in allow), data)


def _adopt_fitted(settings: Settings, data: Path, *, is_allowed: bool) -> Settings:
    """Nobody can read a pickle before it runs, so a package's is loaded only if it is allowed."""
    original = settings.recorded.original
    if original is None:
        return settings
    if not is_allowed or not settings.model.fitted:
        return settings.record(original=original.model_copy(update={"may_load": False}))

    name = get_file_name(settings.model.fitted)
    for file in filter(Path.is_file, search(name, data)):
        if hashlib.sha256(file.read_bytes()).hexdigest() == original.file_hash:
            model = settings.model.model_copy(update={"fitted": str(file)})
            settings = settings.model_copy(update={"model": model})
            found = record_file(settings, data)
            return settings.record(original=found.model_copy(update={"classes": original.classes}))
    raise ModelError(
        f"{data} has no {name!r} that is the study's fitted model. Put that very file there."
    )


def _find_problem(kind: str, hashes: dict[str, str], export: Path, data: Path) -> str | None:
    only_model = Settings(
        name="any", data=Data(train="any"), model=Model(kind=kind), arm=(Arm(name="any"),)
    )
    settings = record_code(only_model, data)
    modules = settings.recorded.own_modules
    module_name = kind.partition(":")[0]
    if module_name not in modules and not _is_scikit_learn_estimator(kind):
        return f"{data} has no {module_name.replace('.', '/')}.py"
    for name, found in hash_own_modules(settings).items():
        file = data / modules[name].file
        if not file.is_relative_to(data):
            return f"{file} is not beside the data"
        if file.resolve().is_relative_to(export):
            return f"{file} lies in the export"
        if not hashes:  # Release 0.1.0 recorded no code.
            return f"the study has no record of its code, so only --allow can run {file}"
        if hashes.get(name) != found:
            return f"{file} is not the code that the study recorded"
    return None


def _is_scikit_learn_estimator(kind: str) -> bool:
    module_name, _, name = kind.partition(":")
    if module_name.partition(".")[0] != "sklearn":
        return False
    try:
        found = getattr(import_module(module_name), name, None)
    except ImportError:
        return False
    return isinstance(found, type) and issubclass(found, BaseEstimator)
