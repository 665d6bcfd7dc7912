"""Experiments in which a crowd cleans a classifier's features.

The names in `__all__` are public. Each is loaded on first use, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crowdclean.errors import CrowdcleanError
    from crowdclean.explainers import Explanation, explain
    from crowdclean.readiness import check
    from crowdclean.results import Results, open_results
    from crowdclean.serving import serve
    from crowdclean.simulation.simulate import simulate
    from crowdclean.simulation.sweep import sweep
    from crowdclean.study import load_study
    from crowdclean.votes import aggregate

__all__ = [
    "CrowdcleanError",
    "Explanation",
    "Results",
    "aggregate",
    "check",
    "explain",
    "load_study",
    "open_results",
    "serve",
    "simulate",
    "sweep",
]

_MODULES = {
    "CrowdcleanError": "errors",
    "Explanation": "explainers",
    "Results": "results",
    "aggregate": "votes",
    "check": "readiness",
    "explain": "explainers",
    "load_study": "study",
    "open_results": "results",
    "serve": "serving",
    "simulate": "simulation.simulate",
    "sweep": "simulation.sweep",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'crowdclean' has no attribute {name!r}")
    return getattr(import_module(f"crowdclean.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
