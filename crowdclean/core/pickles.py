"""Loading the `pipeline.pkl` files that release 0.1 exported.

A pickle names each function and class by its module. When one that an exported pipeline holds is
moved, its former module needs a line in `_MOVED`.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# For each module that a pickle may name: its functions and classes, and where they are now.
_MOVED: dict[str, dict[str, str]] = {
    "crowdclean.embeddings": {"embed_texts": "crowdclean.models.embeddings"},
    "crowdclean.learning": {},
    "crowdclean.learning.columns": {"type_columns": "crowdclean.modalities.table.learner"},
    "crowdclean.learning.svm": {"RbfSVM": "crowdclean.models.svm"},
    "crowdclean.words": {
        "cut_words": "crowdclean.core.words",
        "split_words": "crowdclean.core.words",
    },
}


class _MovedModules(MetaPathFinder, Loader):
    """Builds a module of `_MOVED` when a pickle asks for it."""

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        if fullname not in _MOVED:
            return None
        return ModuleSpec(fullname, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        for name, new_home in _MOVED[module.__name__].items():
            setattr(module, name, getattr(import_module(new_home), name))


def register_pickled_names() -> None:
    """Let `pickle.load` find the moved functions and classes under their former names."""
    sys.meta_path.append(_MovedModules())
