"""Loading the fitted model that a researcher saved with pickle or joblib.

Loading runs code. So once a study has recorded a file's hash, no other file is loaded in its place.
"""

import hashlib
import sys
import threading
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import joblib
import sklearn
from sklearn.exceptions import InconsistentVersionWarning

from crowdclean.core.errors import ModelError
from crowdclean.models.internals import restore_idf
from crowdclean.models.own_imports import describe_error, import_frozen
from crowdclean.models.own_sources import list_own_names, read_modules
from crowdclean.settings import Settings
from crowdclean.settings.recorded import Original

_MODULES_LOCK = threading.RLock()


class _ModuleNeededError(Exception):
    """The file names a module that lies beside it, and that was not lent."""


def record_file(settings: Settings, folder: Path) -> Original:
    """Load the file `model.fitted`, and return its hash and the code beside it that it needs.

    Raises:
        ModelError: The file is missing, or cannot be loaded.
    """
    file = _locate(settings, folder)
    content = _read(file, "Correct the path, which starts from the study file's folder.")
    homes = dict.fromkeys(list_own_names(folder), folder)
    homes |= dict.fromkeys(list_own_names(file.parent), file.parent)

    original = Original(file_hash=hashlib.sha256(content).hexdigest())
    while True:
        try:
            _, saved_with = _unpickle(content, file, original, hidden=homes)
            return original.model_copy(update={"saved_with": saved_with})
        except _ModuleNeededError as needed:
            (name,) = needed.args
            modules = original.modules | read_modules([name], homes[name.partition(".")[0]])
            found = {"modules": modules, "named_modules": (*original.named_modules, name)}
            original = original.model_copy(update=found)


def load_saved(settings: Settings, folder: Path) -> Any:
    """Return the model in the file `model.fitted`. It is shared, so it must not be changed.

    Raises:
        ModelError: The file is missing, or is not the one that the study recorded.
    """
    original = settings.recorded.original
    assert original
    file = _locate(settings, folder)
    if not original.may_load:
        raise ModelError(
            f"This needs the study's fitted model {file.name!r}, and loading that runs code. "
            "If you trust the file, put it beside the data and add --allow fitted"
        )
    return _load_once(file, original.model_dump_json(exclude={"classes"}))


@lru_cache(maxsize=2)
def _load_once(file: Path, recorded: str) -> Any:
    original = Original.model_validate_json(recorded)
    advice = "Put back the file that the study began with. Its stored results do not need it."
    content = _read(file, advice)
    if hashlib.sha256(content).hexdigest() != original.file_hash:
        raise ModelError(f"model.fitted: {file} has changed. {advice}")
    model, _ = _unpickle(content, file, original)
    return model


def _locate(settings: Settings, folder: Path) -> Path:
    assert settings.model.fitted
    return folder / Path(settings.model.fitted).expanduser()


def _read(file: Path, advice: str) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        problem = f"{file} cannot be read ({error.strerror})"
        raise ModelError(f"model.fitted: {problem}. {advice}") from None


def _unpickle(
    content: bytes, file: Path, original: Original, hidden: Collection[str] = ()
) -> tuple[Any, str | None]:
    """Return the model, and the version of scikit-learn that saved it, if that is another."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            names = original.named_modules
            lent = {name: import_frozen(name, original.modules, file.parent) for name in names}
            with _swap_modules(lent, hidden):
                model = joblib.load(BytesIO(content))
        except (Exception, SystemExit) as error:  # Loading runs code, which may raise anything.
            lacking = str(error.name) if isinstance(error, ModuleNotFoundError) else ""
            if lacking.partition(".")[0] in hidden and lacking not in original.named_modules:
                raise _ModuleNeededError(lacking) from None
            raise ModelError(
                f"model.fitted: {file} cannot be loaded ({describe_error(error)}). "
                f"{_advise(error, _find_other_version(caught))}"
            ) from error
    saved_with = _find_other_version(caught)
    if saved_with:
        restore_idf(model)
    return model, saved_with


@contextmanager
def _swap_modules(lent: Mapping[str, Any], hidden: Collection[str]) -> Iterator[None]:
    """For a while, have imports find the lent modules, and none of the hidden packages' others."""
    with _MODULES_LOCK:
        inner = [name for name in list(sys.modules) if name.partition(".")[0] in hidden]
        swapped: dict[str, Any] = dict.fromkeys([*hidden, *inner]) | dict(lent)
        for name, module in lent.items():
            # Importing "a.b" also asks for "a".
            top_name = ".".join(module.__name__.split(".")[:2])
            swapped[name.partition(".")[0]] = sys.modules[top_name]
        before = {name: sys.modules[name] for name in swapped if name in sys.modules}
        sys.modules.update(swapped)
        try:
            yield
        finally:
            for name in swapped:
                del sys.modules[name]
            sys.modules.update(before)


def _find_other_version(caught: list[warnings.WarningMessage]) -> str | None:
    for warning in caught:
        if isinstance(warning.message, InconsistentVersionWarning):
            return str(warning.message.original_sklearn_version)
    return None


def _advise(error: BaseException, saved_with: str | None) -> str:
    if "__main__" in str(error):
        return (
            "It needs something that the script which saved it defined. Move that into a module "
            "beside the file, or save the model with cloudpickle."
        )
    if saved_with or "sklearn" in str(error):
        return describe_other_version(saved_with)
    if isinstance(error, ImportError):
        return "Install that package, or put your module of that name beside the file."
    return "Name a file that pickle.dump or joblib.dump wrote."


def describe_other_version(saved_with: str | None) -> str:
    """Return the way out for a model that fails because another scikit-learn saved it."""
    return (
        f"It was saved with {'version ' + saved_with if saved_with else 'another version'} of "
        f"scikit-learn, and this is {sklearn.__version__}. Fit and save it again with this one."
    )
