"""Reading a researcher's own models and explainers, so that they can be frozen with the study."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from importlib import invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import decode_source, find_spec
from itertools import chain
from pathlib import Path

from crowdclean.core.errors import ModelError
from crowdclean.settings import Settings
from crowdclean.settings.recorded import OwnModule

# Upgrading these is no change of the researcher's model, as it is none of a built-in one. The
# running script cannot be imported a second time.
_NEVER_FROZEN = {"crowdclean", "sklearn", "__main__", *sys.stdlib_module_names}


def record_code(settings: Settings, folder: Path) -> Settings:
    """Return the settings with the code of their `own_functions` in `recorded`.

    Code that is there already stays. A new study has none yet, nor has one of release 0.1.

    Raises:
        ModelError: One of the researcher's modules is not valid Python.
    """
    recorded = settings.recorded
    lacking = [name for name in _list_named_modules(settings) if name not in recorded.own_modules]
    if not lacking or recorded.package_hash:
        return settings
    invalidate_caches()  # A module may have been written since Python last looked.
    settings = settings.record(own_modules=read_modules(lacking, folder) | recorded.own_modules)
    return settings.record(package_hash=hash_packages(settings))


def require_all_code_recorded(settings: Settings, folder: Path) -> None:
    """Refuse own code that, now that it has run, turns out to have further modules.

    Raises:
        ModelError: It imports from a folder that it adds to `sys.path` itself.
    """
    recorded = settings.recorded.own_modules
    if not recorded:
        return
    for name, module in read_modules(_list_named_modules(settings), folder).items():
        if name not in recorded:
            raise ModelError(
                f"{module.file} cannot be frozen with the study, because your code finds it only "
                "by changing sys.path. Put it beside the study file, or its folder in PYTHONPATH."
            )


def hash_packages(settings: Settings) -> str | None:
    """Return the SHA-256 of the code in the installed packages that the study's functions are in.

    It is None if there are none. The study's own modules must have been recorded.
    """
    top_names = {name.partition(".")[0] for name in _list_named_modules(settings)}
    installed = sorted(top_names - settings.recorded.own_modules.keys())
    files = list(filter(None, map(_find_imported_file, installed)))
    if not files:
        return None
    digest = hashlib.sha256()
    for own_file in chain.from_iterable(map(_list_files, files)):
        if own_file.suffix == ".py":
            digest.update(own_file.read_bytes())
    return digest.hexdigest()


def _list_named_modules(settings: Settings) -> list[str]:
    return [function.partition(":")[0] for function in settings.own_functions]


def list_own_names(folder: Path) -> list[str]:
    """Return the names under which the modules and packages in a folder would be imported."""
    names = {file.stem for file in folder.glob("*.py")}
    names |= {file.parent.name for file in folder.glob("*/*.py")}
    return sorted(names - _NEVER_FROZEN)


def read_modules(names: list[str], folder: Path) -> dict[str, OwnModule]:
    """Return these modules and all that they import, even in functions, except libraries."""
    modules = {}
    seen = set()
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if not name or name in seen:
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        file = _find_own_file(name, folder)
        if file is None:
            continue
        source, tree = _parse(file)
        package = name if file.name == "__init__.py" else name.rpartition(".")[0]
        waiting += _list_imports(tree, package)
        if file.is_relative_to(folder):
            file = file.relative_to(folder)
        modules[name] = OwnModule(file.as_posix(), source)
    return dict(sorted(modules.items()))


def _parse(file: Path) -> tuple[str, ast.Module]:
    """A folder without `__init__.py` is a package too, whose own code is empty."""
    try:
        source = decode_source(file.read_bytes()) if file.exists() else ""
        return source, ast.parse(source, file.name)
    except (SyntaxError, ValueError, OSError) as error:
        raise ModelError(f"{file} cannot be read as Python: {error}. Correct it.") from None


def _list_imports(tree: ast.Module, package: str) -> Iterator[str]:
    """Yield every name that may be an imported module: `from a import b` gives "a.b"."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            for alias in node.names:
                yield ".".join(filter(None, [base, node.module, alias.name]))


def _find_own_file(name: str, folder: Path) -> Path | None:
    top_name, *inner_names = name.split(".")
    top_path = _find_own_path(top_name, folder)
    if top_path is None:
        return None
    path = top_path.joinpath(*inner_names)
    if path.is_dir() and not _find_source(path):
        return path / "__init__.py"
    return _find_source(path)


def _find_own_path(top_name: str, folder: Path) -> Path | None:
    """Return where a top-level module is, without `.py`, or None if it is not the researcher's.

    As for a script, what lies beside the study file comes first, but a plain folder comes last.
    """
    beside = folder / top_name
    if _find_source(beside):
        return beside
    if top_name in _NEVER_FROZEN:
        return None
    file = _find_imported_file(top_name)
    if file is None:
        return beside if any(beside.rglob("*.py")) else None
    path = file.parent if file.stem == "__init__" else file.with_suffix("")
    is_installed = any(path.parent.glob("*.dist-info"))
    if is_installed or _has_compiled_code(file):
        return None
    return path


def _find_source(path: Path) -> Path | None:
    for file in (path / "__init__.py", path.with_name(f"{path.name}.py")):
        if file.is_file():
            return file
    return None


def _find_imported_file(top_name: str) -> Path | None:
    if top_name in _NEVER_FROZEN:
        return None
    try:
        spec = find_spec(top_name)
    except ValueError:  # The module was made in memory.
        return None
    if spec is None or not spec.has_location or spec.origin is None:
        return None
    return Path(spec.origin)


def _list_files(file: Path) -> list[Path]:
    """Return this module's file or, if it opens a package, every file of that."""
    if file.stem == "__init__":
        return sorted(file.parent.rglob("*"))
    return [file]


def _has_compiled_code(file: Path) -> bool:
    return any(own_file.suffix in EXTENSION_SUFFIXES for own_file in _list_files(file))
