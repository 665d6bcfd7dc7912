"""Importing a researcher's own modules from the code that was frozen with their study.

Each study's modules go into a package of their own, which is named after their code. So two
studies can each have a `model.py`, and editing the file changes no study that has been loaded.
"""

import builtins
import hashlib
import json
import re
import sys
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from crowdclean.settings.recorded import OwnModule

_PREFIX = "crowdclean_own_"

# The path and the code of each module of one study, by the name that its author knows it by.
_Files: TypeAlias = dict[str, tuple[str, str]]

_PACKAGES: dict[str, _Files] = {}


def import_frozen(name: str, modules: Mapping[str, OwnModule], folder: Path) -> ModuleType:
    """Return the module of this name: from the frozen `modules` if it is one, or else as usual."""
    if name.partition(".")[0] not in modules:
        return import_module(name)
    files = {}
    for own_name, module in modules.items():
        files[own_name] = (str(folder / module.file), module.source)
    digest = hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()
    return import_module(register_module(f"{_PREFIX}{digest[:16]}.{name}", files))


def register_module(full_name: str, files: _Files) -> str:
    """Make the package that holds this module importable, and return the module's name.

    Exported pipelines name this function and its arguments, so it must keep them.
    """
    if _IMPORTER not in sys.meta_path:
        sys.meta_path.append(_IMPORTER)
    _PACKAGES.setdefault(full_name.partition(".")[0], files)
    return full_name


def describe_error(error: BaseException) -> str:
    """Return the last line of an error's traceback, with own modules under their own names."""
    return re.sub(rf"{_PREFIX}\w+\.", "", f"{type(error).__name__}: {error}")


class _PortableName(str):
    """A frozen module's name, which takes the code along when it is pickled.

    A pickle refers to a class or function by its module's name. With this as the name, any pickle
    of the researcher's objects loads in another process or on another machine, without the files.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return register_module, (str(self), _PACKAGES[self.partition(".")[0]])


class _Importer(MetaPathFinder, Loader):
    """Builds the packages of `_PACKAGES`, and the modules in them."""

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package not in _PACKAGES:
            return None
        if not name:
            return ModuleSpec(package, None, is_package=True)
        if name not in _PACKAGES[package]:
            return None
        file, _ = _PACKAGES[package][name]
        return ModuleSpec(fullname, self, is_package=Path(file).name == "__init__.py")

    def exec_module(self, module: ModuleType) -> None:
        package, _, name = module.__name__.partition(".")
        file, source = _PACKAGES[package][name]
        own_builtins = vars(builtins) | {"__import__": partial(_import_within, package)}
        vars(module).update(
            __name__=_PortableName(module.__name__), __file__=file, __builtins__=own_builtins
        )
        exec(compile(source, file, "exec"), vars(module))


_IMPORTER = _Importer()


def _import_within(
    package: str,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Any = (),
    level: int = 0,
) -> ModuleType:
    """Do an `import` statement of a frozen module, which finds the frozen modules first."""
    top_name = name.partition(".")[0]
    if level > 0 or top_name not in _PACKAGES[package]:
        return __import__(name, globals, locals, fromlist, level)
    module = __import__(f"{package}.{name}", globals, locals, fromlist)
    if fromlist:
        return module
    return sys.modules[f"{package}.{top_name}"]
