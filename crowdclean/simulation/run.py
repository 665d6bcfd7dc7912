"""Running one simulated study, through the same runner calls that people's pages make."""

from collections.abc import Callable
from pathlib import Path

from crowdclean import runner
from crowdclean.core.errors import ModelError, SettingsError, StudyError
from crowdclean.core.states import TaskState
from crowdclean.explainers.study_documents import rank_features
from crowdclean.runner.executors import Executor
from crowdclean.runner.leases import expire_overdue
from crowdclean.runner.start import start_simulation
from crowdclean.runner.trainer import Trainer
from crowdclean.simulation import steps
from crowdclean.simulation.steps import ArmCrowd, Clock, CrowdsByArm
from crowdclean.simulation.survey import answer_at_random
from crowdclean.simulation.together import SimulatedRoom
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import Study
from crowdclean.study.prepared import PreparedStudy

_MAX_FAILURES = 1000  # A run gives up after this many workers in a row with no accepted work.


def _gather_crowds(prepared: PreparedStudy) -> CrowdsByArm:
    crowds = {}
    for part in prepared.split_by_model():
        relevant_by_list: dict[str | None, set[str]] = {}
        for arm in part.settings.arm:
            settings = prepared.settings.for_arm(arm.name)
            list_name = settings.simulate.relevant_list
            if list_name not in relevant_by_list:
                relevant_by_list[list_name] = find_relevant(part, list_name)
            crowds[arm.name] = ArmCrowd(settings, relevant_by_list[list_name])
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
    if study.settings.crowd.together:
        room = SimulatedRoom(stored, crowds, clock)
        run_to_end(stored, prepared, executor, on_trained, room.hold_round)
        room.leave()
        return stored
    run_to_end(
        stored, prepared, executor, on_trained, lambda: fill_free_slots(stored, crowds, clock)
    )
    return stored


def run_to_end(
    stored: StoredStudy,
    prepared: PreparedStudy,
    executor: Executor,
    on_trained: Callable[[], object],
    fill_slots: Callable[[], None],
) -> None:
    """Train every waiting model and then fill every free slot, in turn, until the study is done.

    So the result does not depend on the order in which the executor finishes its jobs. Each turn
    must train a model, and a study has only so many, so this always ends.

    Raises:
        ModelError: A model failed to train.
        StudyError: A turn trained no model.
    """
    trainer = Trainer(executor, on_trained)
    trainer.adopt(stored, prepared)
    n_trained_before = None
    while True:
        trainer.drain(stored)
        progress = runner.measure_progress(stored)
        if progress.failures:
            model, message = next(iter(progress.failures.items()))
            raise ModelError(f"The model {model} failed to train. {message}")
        if progress.is_finished:
            return
        if progress.n_trained == n_trained_before:
            raise StudyError(
                f"{stored.name} has stopped, since its simulated workers bring no further model to "
                f"training. To see how far it came, run: crowdclean status {stored.name}"
            )
        n_trained_before = progress.n_trained
        fill_slots()


def fill_free_slots(study: StoredStudy, crowds: CrowdsByArm, clock: Clock) -> None:
    """Send simulated workers until no slot is free, given the crowd of each arm by its name."""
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


def _send_worker(study: StoredStudy, crowds: CrowdsByArm, clock: Clock) -> bool:
    """Lead a new worker through every stage, and return whether any of their work is accepted."""
    record, worker = steps.arrive(study)
    states = []
    while task := runner.assign_task(study, record.id).task:
        steps.enter_arm(study, worker, task, crowds)
        if worker.drops_out:
            clock.now = task.expires_at
            return TaskState.ACCEPTED in states
        clock.now += steps.draw_seconds(study, worker, task)
        states.append(steps.send_task(study, worker, task))

    runner.stop_working(study, record.id)
    answer_at_random(study, record, "after")
    return TaskState.ACCEPTED in states
