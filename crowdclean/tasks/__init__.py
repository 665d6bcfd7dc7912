"""The kinds of task that a worker can be given. Each has a folder with all that is its own."""

from typing import Any

from crowdclean.settings import Settings
from crowdclean.tasks.clean import CleanTask
from crowdclean.tasks.kind import TaskKind
from crowdclean.tasks.label import LabelTask
from crowdclean.tasks.mark import MarkTask
from crowdclean.tasks.predict import PredictTask
from crowdclean.tasks.rate import RateTask
from crowdclean.tasks.trust import TrustTask

__all__ = ["TASK_KINDS", "TaskKind", "get_task_kind"]

TASK_KINDS: dict[str, TaskKind[Any]] = {
    "clean": CleanTask(),
    "trust": TrustTask(),
    "predict": PredictTask(),
    "rate": RateTask(),
    "mark": MarkTask(),
    "label": LabelTask(),
}


def get_task_kind(settings: Settings) -> TaskKind[Any]:
    """Return the kind of task that a study's arms share."""
    return TASK_KINDS[settings.task_kind]
