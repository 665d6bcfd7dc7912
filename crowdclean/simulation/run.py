"""One simulated study, through the same runner calls as people make."""

import time
from collections.abc import Callable, Collection
from pathlib import Path

from crowdclean import runner
from crowdclean.core.errors import ModelError, SettingsError
from crowdclean.core.states import TaskState
from crowdclean.explainers.study_documents import rank_features
from crowdclean.runner.executors import Executor
from crowdclean.runner.leases import expire_overdue
from crowdclean.runner.start import start_simulation
from crowdclean.runner.trainer import Trainer
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import Study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.simulated_worker import SimulatedWorker

_MOST_FAILURES = 1000  # Workers in a row whose work was of no use.


class Clock:
    """Time that passes only when simulated workers spend it."""

    def __init__(self) -> None:
        self.now = time.time()

    def __call__(self) -> float:
        return self.now


def find_relevant(prepared: PreparedStudy) -> set[str]:
    """What simulated workers keep: the study's list or, to rehearse without one, the model's own favourites."""
    if path := prepared.settings.simulate.relevant:
        return prepared.find_listed(path)
    ranked = list(rank_features(prepared.train_uncleaned(), 200))
    return set(ranked[: (len(ranked) + 1) // 2])


def run_simulation(
    study: Study,
    prepared: PreparedStudy,
    database: str | Path | None,
    executor: Executor,
    on_trained: Callable[[], object] = lambda: None,
) -> StoredStudy:
    """Fill every open slot, grow every waiting model, and repeat. Rounds in step make any executor give the same."""
    relevant, clock = find_relevant(prepared), Clock()
    stored = start_simulation(Store(database, clock=clock), study)
    trainer = Trainer(executor, on_trained)
    trainer.adopt(stored, prepared)
    while True:
        trainer.drain(stored)
        progress = runner.measure_progress(stored)
        for model, message in progress.failures.items():
            raise ModelError(f"The model {model} failed to train. {message}")
        if progress.is_finished:
            return stored
        _fill_slots(stored, relevant, clock)


def _fill_slots(study: StoredStudy, relevant: Collection[str], clock: Clock) -> None:
    n_failures = 0
    while _has_free_slot(study):
        n_failures = 0 if _send_worker(study, relevant, clock) else n_failures + 1
        if n_failures >= _MOST_FAILURES:
            raise SettingsError(
                "No simulated worker passes the checks. Lower simulate.spammers or crowd.min_seconds."
            )


def _has_free_slot(study: StoredStudy) -> bool:
    with study.write() as transaction:
        expire_overdue(transaction)
        return transaction.slots.count_free() > 0


def _send_worker(study: StoredStudy, relevant: Collection[str], clock: Clock) -> bool:
    """Lead one worker along the whole path. True if any of their work is used."""
    record = runner.join(study)
    worker = SimulatedWorker(study.settings, relevant, record.number)
    task_kind = get_task_kind(study.settings)
    useful = False
    runner.answer_consent(study, record.id, agreed=True)
    runner.read_instructions(study, record.id)
    if study.settings.quiz:
        runner.answer_quiz(
            study, record.id, [question.answer for question in study.settings.quiz], attempt=1
        )
    while task := runner.assign_task(study, record.id).task:
        if worker.drops_out:
            clock.now = task.expires_at
            return False
        content = runner.read_content(study, task.model_id)
        clock.now += worker.measure_seconds(content)
        checks = worker.answer_checks(runner.list_checks(study, task))
        form = task_kind.simulate_form(content, worker, runner.get_task_seed(study, task))
        if runner.submit(study, record.id, task.number, form, checks) is TaskState.ACCEPTED:
            useful = True
    runner.stop_working(study, record.id)
    if study.settings.survey:
        runner.answer_survey(study, record.id, {})
    return useful
