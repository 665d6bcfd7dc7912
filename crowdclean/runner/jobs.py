"""The queue of models that wait to be grown.

A claim only spares other trainers the same work. Growing is pure and saving happens once, so a claim that
lapses, because its trainer died or stalled, costs nothing but time.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

from crowdclean.core.states import ModelState
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import Job, JobResult
from crowdclean.storage import GOLD, ModelRecord, StoredStudy, Transaction

CLAIM_SECONDS = 5


@dataclass(frozen=True)
class Claim:
    model: ModelRecord
    job: Job
    basis: tuple[int, ...]  # The tasks behind `job.arm_votes`.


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
        return [_make_claim(study, transaction, model) for model in new]


def _make_claim(study: StoredStudy, transaction: Transaction, model: ModelRecord) -> Claim:
    if model.parent_id is None:
        return Claim(model, Job(None if model.arm == GOLD else model.arm, model.path), ())
    root = model
    while root.parent_id is not None:
        root = transaction.models.get(root.parent_id)
    learns = study.settings.get_arm(model.arm).learns_reliability
    arm_votes = transaction.tasks.read_arm_votes(model.arm, model.round) if learns else {}
    job = Job(
        model.arm,
        model.path,
        model.round,
        inherited=transaction.models.read_judgements([model.parent_id]).get(
            model.parent_id, Decisions()
        ),
        votes=tuple(chain(*transaction.tasks.read_model_votes(model.id).values())),
        arm_votes=tuple(chain(*arm_votes.values())),
        baseline=transaction.models.read_probabilities(
            [root.id], study.settings.main_split, len(study.classes)
        )[root.id],
    )
    return Claim(model, job, tuple(arm_votes))


def save_result(study: StoredStudy, claim: Claim, result: JobResult) -> None:
    """Store the results and open the children's slots, unless that is done or the model's votes have changed."""
    model = claim.model
    with study.write() as transaction:
        if not _still_stands(transaction, model):
            return
        transaction.models.save_result(model.id, result, claim.basis)
        for number, sheet in enumerate(result.sheets, 1):
            # With nothing left to ask, the child needs no workers and the study goes on.
            state = ModelState.COLLECTING if sheet.features else ModelState.READY
            child = transaction.models.add(
                model.arm, f"{model.path}.{number}".lstrip("."), state, model, sheet
            )
            if sheet.features:
                transaction.slots.add(child, study.settings.get_arm(model.arm).workers)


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
