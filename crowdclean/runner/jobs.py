"""The queue of models that wait to be trained.

A claim only spares other trainers the same work. A job always gives the same result, and that is
saved once. So if a claim lapses because its trainer died or stalled, nothing but time is lost.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from crowdclean.core.states import ModelState
from crowdclean.rounds.job import Job, JobResult
from crowdclean.runner.history import StoredHistory, assemble_job
from crowdclean.storage import ArmModel, ModelRecord, StoredStudy, Transaction
from crowdclean.tasks.content import TaskContent

CLAIM_SECONDS = 5
STEPS_AT_ONCE = 2  # The most models of a team's list that one trainer has in hand.


@dataclass(frozen=True)
class Claim:
    """A model that one trainer has taken from the queue, with the job that trains it."""

    model: ModelRecord
    job: Job


def claim_jobs(study: StoredStudy, limit: int, held: Collection[int] = ()) -> list[Claim]:
    """Claim up to `limit` waiting models, earliest round first, and return their jobs.

    A team that marks a list waits for its newest step, so there only that one is claimed. The steps
    that it has overtaken follow one at a time, which leaves room for the next.
    The claims on the models whose ids are in `held` are renewed once half their time is up.
    """
    with study.write() as transaction:
        claimed: list[ModelRecord] = []
        waiting = transaction.models.find_trainable()
        if study.settings.is_open_ended:
            waiting = [model for model in waiting if model.id in held or model is waiting[-1]]
            limit = min(limit, STEPS_AT_ONCE - len(held))
        for model in waiting:
            left_seconds = model.claimed_until - transaction.now
            is_new = model.id not in held and left_seconds <= 0 and len(claimed) < limit
            is_lapsing = model.id in held and left_seconds < CLAIM_SECONDS / 2
            if is_new or is_lapsing:
                transaction.models.update(model.id, claimed_until=transaction.now + CLAIM_SECONDS)
            if is_new:
                claimed.append(model)
    with study.read() as transaction:
        history = StoredHistory(study, transaction)
        return [Claim(model, assemble_job(study.settings, model, history)) for model in claimed]


def save_result(study: StoredStudy, claim: Claim, result: JobResult) -> None:
    """Store a model's result, and open its children's slots.

    Nothing happens if another trainer was first, or if the model's answers have changed since.
    """
    model = claim.model
    with study.write() as transaction:
        if not _is_unchanged(transaction, model):
            return
        transaction.models.save_result(model.id, result)
        if isinstance(model, ArmModel):
            _add_children(study, transaction, model, result.contents)


def _add_children(
    study: StoredStudy, transaction: Transaction, parent: ArmModel, contents: Sequence[TaskContent]
) -> None:
    n_slots = study.settings.get_arm(parent.arm).workers_per_model
    for number, content in enumerate(contents, 1):
        if content.explanations:
            child_id = transaction.models.add_child(parent, number, ModelState.COLLECTING, content)
            if not study.settings.crowd.together:  # There, slots are added as people come.
                transaction.slots.add(child_id, n_slots)
        else:  # With nothing left to ask, the child needs no workers and the study goes on.
            transaction.models.add_child(parent, number, ModelState.READY, content)


def save_failure(study: StoredStudy, claim: Claim, message: str) -> None:
    """Mark the model as failed. It stays so until the researcher has it tried again."""
    with study.write() as transaction:
        if _is_unchanged(transaction, claim.model):
            error = message.replace("\0", "")
            transaction.models.update(
                claim.model.id, state=ModelState.FAILED, error=error, claimed_until=0
            )


def give_up_claim(study: StoredStudy, claim: Claim) -> None:
    """Put the model back into the queue at once."""
    with study.write() as transaction:
        if _is_unchanged(transaction, claim.model):
            transaction.models.update(claim.model.id, claimed_until=0)


def _is_unchanged(transaction: Transaction, model: ModelRecord) -> bool:
    """Return whether the model still waits, with the same answers as when it was claimed."""
    current = transaction.models.get(model.id)
    return current.state is ModelState.READY and current.version == model.version
