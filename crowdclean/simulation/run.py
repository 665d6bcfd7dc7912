"""Running one simulated study, through the same runner calls that people's pages make."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from crowdclean import runner
from crowdclean.core.errors import ModelError, SettingsError
from crowdclean.core.states import TaskState
from crowdclean.explainers.study_documents import rank_features
from crowdclean.runner.executors import Executor
from crowdclean.runner.leases import expire_overdue
from crowdclean.runner.start import start_simulation
from crowdclean.runner.trainer import Trainer
from crowdclean.settings import Settings
from crowdclean.simulation.survey import answer_at_random
from crowdclean.storage import Store, StoredStudy, TaskRecord, WorkerRecord
from crowdclean.study.loading import Study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.simulated_worker import SimulatedWorker

_MAX_FAILURES = 1000  # A run gives up after this many workers in a row with no accepted work.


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


class _Crowd(NamedTuple):
    """The settings as they hold in one arm, and the features that its workers keep."""

    settings: Settings
    relevant: set[str]


_CrowdsByArm: TypeAlias = dict[str, _Crowd]


def _gather_crowds(prepared: PreparedStudy) -> _CrowdsByArm:
    crowds = {}
    for part in prepared.split_by_model():
        relevant_by_list: dict[str | None, set[str]] = {}
        for arm in part.settings.arm:
            settings = prepared.settings.for_arm(arm.name)
            list_name = settings.simulate.relevant_list
            if list_name not in relevant_by_list:
                relevant_by_list[list_name] = find_relevant(part, list_name)
            crowds[arm.name] = _Crowd(settings, relevant_by_list[list_name])
    return crowds


def find_relevant(prepared: PreparedStudy, list_name: str | None) -> set[str]:
    """Return the features that simulated workers keep.

    They are those on their `relevant` list, or inside their masks. With neither, a run can only
    rehearse the design, and they keep the stronger half of the features that the model leans on.
    """
    if list_name and list_name in prepared.dataset.lists:
        return prepared.find_listed(list_name)
    ranked = list(rank_features(prepared.train_uncleaned(), n_documents=200))
    n_kept = (len(ranked) + 1) // 2
    return set(ranked[:n_kept])


def run_simulation(
    study: Study,
    prepared: PreparedStudy,
    database: str | Path | None,
    executor: Executor,
    on_trained: Callable[[], object] = lambda: None,
) -> StoredStudy:
    """Run a study to its end with simulated workers, and return it as it is stored.

    It never calls a chat model, even if the study names one.

    Args:
        study: The study to store.
        prepared: Its encoded documents.
        database: Where to store it. None means the default database.
        executor: What trains the models.
        on_trained: Called after each model is trained.

    Raises:
        ModelError: A model failed to train.
        SettingsError: The simulated workers never pass the study's checks.
    """
    crowds = _gather_crowds(prepared)
    clock = Clock()
    stored = start_simulation(Store(database, clock=clock), study)
    run_to_end(stored, prepared, executor, on_trained, lambda: _fill_slots(stored, crowds, clock))
    return stored


def run_to_end(
    stored: StoredStudy,
    prepared: PreparedStudy,
    executor: Executor,
    on_trained: Callable[[], object],
    fill_slots: Callable[[], None],
) -> None:
    """Train every waiting model and then fill every free slot, in turn, until the study is done.

    So the result does not depend on the order in which the executor finishes its jobs.
    """
    trainer = Trainer(executor, on_trained)
    trainer.adopt(stored, prepared)
    while True:
        trainer.drain(stored)
        progress = runner.measure_progress(stored)
        if progress.failures:
            model, message = next(iter(progress.failures.items()))
            raise ModelError(f"The model {model} failed to train. {message}")
        if progress.is_finished:
            return
        fill_slots()


def _fill_slots(study: StoredStudy, crowds: _CrowdsByArm, clock: Clock) -> None:
    n_failures = 0
    while _has_free_slot(study):
        if _send_worker(study, crowds, clock):
            n_failures = 0
        else:
            n_failures += 1
        if n_failures >= _MAX_FAILURES:
            raise SettingsError(
                "No simulated worker passes the checks. "
                "Lower simulate.spammers or crowd.min_seconds."
            )


def _has_free_slot(study: StoredStudy) -> bool:
    with study.write() as transaction:
        expire_overdue(transaction)
        return transaction.slots.count_free() > 0


def _send_worker(study: StoredStudy, crowds: _CrowdsByArm, clock: Clock) -> bool:
    """Lead a new worker through every stage, and return whether any of their work is accepted."""
    record = runner.join(study)
    worker = SimulatedWorker(study.settings, (), record.number)
    _pass_introduction(study, record)

    states = []
    while task := runner.assign_task(study, record.id).task:
        worker.enter_arm(*crowds[_find_arm(study, task)])
        if worker.drops_out:
            clock.now = task.expires_at
            return TaskState.ACCEPTED in states
        states.append(_do_task(study, record.id, worker, task, clock))

    runner.stop_working(study, record.id)
    answer_at_random(study, record, "after")
    return TaskState.ACCEPTED in states


def _find_arm(study: StoredStudy, task: TaskRecord) -> str:
    with study.read() as transaction:
        return transaction.models.get_in_arm(task.model_id).arm


def _pass_introduction(study: StoredStudy, worker: WorkerRecord) -> None:
    runner.answer_consent(study, worker.id, agreed=True)
    answer_at_random(study, worker, "before")
    runner.read_instructions(study, worker.id)
    if study.settings.quiz:
        right_answers = [question.answer for question in study.settings.quiz]
        runner.answer_quiz(study, worker.id, right_answers, attempt=1)


def _do_task(
    study: StoredStudy, worker_id: int, worker: SimulatedWorker, task: TaskRecord, clock: Clock
) -> TaskState:
    content = runner.read_part(study, task.model_id, task.part)
    clock.now += worker.draw_seconds(content)
    checks = worker.answer_checks(runner.list_checks(study, task))
    task_seed = runner.get_task_seed(study, task)
    form = get_task_kind(study.settings).simulate_form(content, worker, task_seed)
    return runner.submit(study, worker_id, task.number, form, checks, part=task.part)
