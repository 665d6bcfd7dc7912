"""The queue of models that wait to be grown.

A claim only spares other trainers the same work. Growing is pure and saving happens once, so a claim that
lapses, because its trainer died or stalled, costs nothing but time.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from crowdclean.core.states import ModelState
from crowdclean.rounds.job import Job, JobResult
from crowdclean.runner.history import StoredHistory, assemble_job
from crowdclean.storage import ArmModel, ModelRecord, StoredStudy, Transaction
from crowdclean.tasks.content import TaskContent

CLAIM_SECONDS = 5


@dataclass(frozen=True)
class Claim:
    model: ModelRecord
    job: Job


def claim_jobs(study: StoredStudy, limit: int, held: Collection[int] = ()) -> list[Claim]:
    """Jobs for up to `limit` unclaimed models, earliest round first. The claims on the models in `held` are renewed."""
    with study.write() as transaction:
        ready = transaction.models.find(ModelState.READY)
        new = [
            model
            for model in ready
            if model.id not in held and model.claimed_until <= transaction.now
        ][:limit]
        lapsing = [
            model
            for model in ready
            if model.id in held and model.claimed_until < transaction.now + CLAIM_SECONDS / 2
        ]
        for model in new + lapsing:
            transaction.models.update(model.id, claimed_until=transaction.now + CLAIM_SECONDS)
    with study.read() as transaction:
        history = StoredHistory(study, transaction)
        return [Claim(model, assemble_job(study.settings, model, history)) for model in new]


def save_result(study: StoredStudy, claim: Claim, result: JobResult) -> None:
    """Store the results and open the children's slots, unless that is done or the model's votes have changed."""
    model = claim.model
    with study.write() as transaction:
        if not _still_stands(transaction, model):
            return
        transaction.models.save_result(model.id, result)
        if isinstance(model, ArmModel):
            _add_children(study, transaction, model, result.contents)


def _add_children(
    study: StoredStudy, transaction: Transaction, parent: ArmModel, contents: Sequence[TaskContent]
) -> None:
    n_slots = study.settings.get_arm(parent.arm).workers
    for number, content in enumerate(contents, 1):
        if content.explanations:
            child_id = transaction.models.add_child(parent, number, ModelState.COLLECTING, content)
            transaction.slots.add(child_id, n_slots)
        else:  # With nothing left to ask, the child needs no workers and the study goes on.
            transaction.models.add_child(parent, number, ModelState.READY, content)


def save_failure(study: StoredStudy, claim: Claim, message: str | None) -> None:
    """Mark the model as failed; without a message, only give up the claim so that it is tried again."""
    with study.write() as transaction:
        if _still_stands(transaction, claim.model):
            state = ModelState.FAILED if message else ModelState.READY
            transaction.models.update(
                claim.model.id,
                state=state,
                error=message and message.replace("\0", ""),
                claimed_until=0,
            )


def _still_stands(transaction: Transaction, model: ModelRecord) -> bool:
    now = transaction.models.get(model.id)
    return now.state is ModelState.READY and now.version == model.version
