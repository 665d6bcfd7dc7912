"""What a researcher can do to a running study."""

from crowdclean.core.errors import StudyError
from crowdclean.core.states import ModelState, StudyState
from crowdclean.runner.leases import end_lease
from crowdclean.runner.progress import measure_progress
from crowdclean.runner.together.sentences import describe_closing_rounds
from crowdclean.runner.together.status import describe_round
from crowdclean.storage import EventKind, StoredStudy


def set_state(study: StoredStudy, state: StudyState) -> None:
    """Pause, resume or close. Workers who hold a task can always finish it."""
    with study.write() as transaction:
        if state is not transaction.state:
            transaction.update_study(state=state)
            transaction.record(EventKind.CHANGED_STATE, state=state.value)


def retry_failed(study: StoredStudy) -> int:
    """Queue the models that failed to train again, and return their number."""
    with study.write() as transaction:
        failed = transaction.models.find(ModelState.FAILED)
        for model in failed:
            transaction.models.update(model.id, state=ModelState.READY, claimed_until=0, error=None)
    return len(failed)


def free_slot(study: StoredStudy, worker_name: str) -> None:
    """End a worker's lease for good. What they still send is stored, and they are owed for it."""
    with study.write() as transaction:
        worker = transaction.workers.get_named(worker_name)
        if not end_lease(transaction, worker, "freed by the researcher"):
            raise StudyError(
                f"{worker_name} holds no slot. To take back finished work, exclude the worker."
            )
        transaction.record(EventKind.FREED, worker.id)


def describe_closing(study: StoredStudy) -> list[str]:
    """Return, in sentences, what closing the study now would leave undone."""
    if study.settings.is_open_ended:
        return ["The list will take no marks until you resume the study. Its marks stay."]
    progress = measure_progress(study)
    sentences = [f"Tasks done: {progress.n_accepted} of {progress.n_slots}."]
    is_together = study.settings.crowd.together
    if is_together:
        sentences = describe_closing_rounds(study.name, describe_round(study))
    if progress.n_leased:
        sentences.append(f"Tasks under way, which can still be finished: {progress.n_leased}.")
    if progress.n_queued:
        awaited = "the next task" if is_together else "a slot"
        sentences.append(f"People waiting for {awaited}, who will get none: {progress.n_queued}.")
    if not progress.is_finished:
        sentences.append("The study is unfinished, and no new task will be given out.")
    sentences.append("Whoever arrives will be turned away, until you resume the study.")
    if study.settings.recruitment.budget:
        sentences.append(
            "The study will be stopped on Prolific, which may be final. For a break, pause it."
        )
    return sentences
