"""Experiments in which a crowd cleans a classifier's features.

The names in `__all__` are public. Each is loaded on first use, so that the command line starts
at once.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crowdclean.core.pickles import register_pickled_names

if TYPE_CHECKING:
    from crowdclean.analysis.conclusion import Conclusion
    from crowdclean.core.errors import (
        CrowdcleanError,
        DataError,
        ModelError,
        NotFoundError,
        SettingsError,
        StorageError,
        StudyError,
    )
    from crowdclean.core.predicates import Predicate
    from crowdclean.explainers.explanation import Explanation, Rule
    from crowdclean.explainers.methods import explain
    from crowdclean.models.embeddings import embed_texts
    from crowdclean.report.chart import Chart
    from crowdclean.report.package.comparing import Reproduction
    from crowdclean.report.package.replaying import replay
    from crowdclean.report.results import Results, open_results
    from crowdclean.simulation.simulate import simulate
    from crowdclean.simulation.sweep import Sweep, sweep
    from crowdclean.study.check import CheckResult, Finding, check
    from crowdclean.study.loading import Study, load_study
    from crowdclean.tasks.aggregation import aggregate
    from crowdclean.web.cleaning import clean
    from crowdclean.web.deploying import Deployment, deploy
    from crowdclean.web.links import Links
    from crowdclean.web.serving import serve

__all__ = [
    "Chart",
    "CheckResult",
    "Conclusion",
    "CrowdcleanError",
    "DataError",
    "Deployment",
    "Explanation",
    "Finding",
    "Links",
    "ModelError",
    "NotFoundError",
    "Predicate",
    "Reproduction",
    "Results",
    "Rule",
    "SettingsError",
    "StorageError",
    "Study",
    "StudyError",
    "Sweep",
    "aggregate",
    "check",
    "clean",
    "deploy",
    "embed_texts",
    "explain",
    "load_study",
    "open_results",
    "replay",
    "serve",
    "simulate",
    "sweep",
]

_MODULES = {
    "Chart": "report.chart",
    "CheckResult": "study.check",
    "Conclusion": "analysis.conclusion",
    "CrowdcleanError": "core.errors",
    "StudyError": "core.errors",
    "StorageError": "core.errors",
    "SettingsError": "core.errors",
    "NotFoundError": "core.errors",
    "ModelError": "core.errors",
    "DataError": "core.errors",
    "Deployment": "web.deploying",
    "Explanation": "explainers.explanation",
    "Finding": "study.check",
    "Links": "web.links",
    "Predicate": "core.predicates",
    "Reproduction": "report.package.comparing",
    "Results": "report.results",
    "Rule": "explainers.explanation",
    "Study": "study.loading",
    "Sweep": "simulation.sweep",
    "aggregate": "tasks.aggregation",
    "check": "study.check",
    "clean": "web.cleaning",
    "deploy": "web.deploying",
    "embed_texts": "models.embeddings",
    "explain": "explainers.methods",
    "load_study": "study.loading",
    "open_results": "report.results",
    "replay": "report.package.replaying",
    "serve": "web.serving",
    "simulate": "simulation.simulate",
    "sweep": "simulation.sweep",
}

# web/, migrations/ and experiments/ are installed inside this package. In a clone they stand
# beside it, and Python started there imports the clone, so it has to look there too.
_PACKAGE = Path(__file__).parent
if not (_PACKAGE / "migrations").is_dir():
    __path__.append(str(_PACKAGE.parent))

register_pickled_names()


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'crowdclean' has no attribute {name!r}")
    module = import_module(f"crowdclean.{_MODULES[name]}")
    return getattr(module, name)


def __dir__() -> list[str]:
    return __all__
