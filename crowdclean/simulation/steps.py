"""The steps that a simulated worker takes, through the same runner calls as people's pages."""

import time
from typing import NamedTuple, TypeAlias

from crowdclean import runner
from crowdclean.core.states import TaskState
from crowdclean.settings import Settings
from crowdclean.simulation.survey import answer_at_random
from crowdclean.storage import StoredStudy, TaskRecord, WorkerRecord
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.simulated_worker import SimulatedWorker


class Clock:
    """Time that passes only when simulated workers spend it.

    Attributes:
        now: The simulated time, in seconds since the epoch. It starts at the real time.
    """

    def __init__(self) -> None:
        self.now = time.time()

    def __call__(self) -> float:
        """Return the simulated time, as `time.time` returns the real one."""
        return self.now


class ArmCrowd(NamedTuple):
    """The settings as they hold in one arm, and what its workers know, as in `SimulatedWorker`."""

    settings: Settings
    relevant: set[str]
    truth: dict[str, str] | None = None


CrowdsByArm: TypeAlias = dict[str, ArmCrowd]


def arrive(study: StoredStudy) -> tuple[WorkerRecord, SimulatedWorker]:
    """Lead a new worker up to their first task, and return their record and their habits."""
    record = runner.join(study)
    runner.answer_consent(study, record.id, agreed=True)
    answer_at_random(study, record, "before")
    runner.read_instructions(study, record.id)
    if study.settings.quiz:
        right_answers = [question.answer for question in study.settings.quiz]
        runner.answer_quiz(study, record.id, right_answers, attempt=1)
    return record, SimulatedWorker(study.settings, (), record.number)


def enter_arm(
    study: StoredStudy, worker: SimulatedWorker, task: TaskRecord, crowds: CrowdsByArm
) -> None:
    """Have the worker behave like the crowd of the task's arm."""
    with study.read() as transaction:
        worker.enter_arm(*crowds[transaction.models.get_in_arm(task.model_id).arm])


def draw_seconds(study: StoredStudy, worker: SimulatedWorker, task: TaskRecord) -> float:
    """Return how long the worker takes over the task's current part."""
    return worker.draw_seconds(runner.read_part(study, task.model_id, task.part))


def send_task(study: StoredStudy, worker: SimulatedWorker, task: TaskRecord) -> TaskState:
    """Send the worker's answers to the task's current part, and return the task's state."""
    content = runner.read_part(study, task.model_id, task.part)
    checks = worker.answer_checks(runner.list_checks(study, task))
    task_seed = runner.get_task_seed(study, task)
    form = get_task_kind(study.settings).simulate_form(content, worker, task_seed)
    return runner.submit(study, task.worker_id, task.number, form, checks, part=task.part)
