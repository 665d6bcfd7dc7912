"""A worker's stages before and after the task.

Answering for a stage that the worker is not at changes nothing, so a form can be sent twice.
"""

import secrets
from collections.abc import Mapping, Sequence

from crowdclean.core.errors import IdInUseError
from crowdclean.core.states import Outcome, Stage
from crowdclean.runner.assigning import end_turn
from crowdclean.runner.scheduling import may_get_task
from crowdclean.storage import StoredStudy, Transaction, WorkerRecord

N_QUIZ_TRIES = 2
LONGEST_ANSWER = 5000


def join(
    study: StoredStudy, participant: str | None = None, session: str | None = None
) -> WorkerRecord:
    """Return the worker for an arrival who has no cookie. Joining takes no slot.

    Args:
        study: The study.
        participant: The arrival's id on the platform, or their name on the class list.
        session: A value from their link that only they know.

    Raises:
        IdInUseError: The participant has started in another browser, and nothing shows that the
            arrival is the same person.
    """
    with study.write() as transaction:
        if participant and (known := transaction.workers.find_participant(participant)):
            return _rejoin(transaction, known, session)
        worker = transaction.workers.add(
            key=_make_key(), participant=participant, session=session, joined_at=transaction.now
        )
        if not may_get_task(study, transaction, worker):
            return end_turn(study, transaction, worker, has_worked=False)
        return worker


def _rejoin(transaction: Transaction, worker: WorkerRecord, session: str | None) -> WorkerRecord:
    if session and secrets.compare_digest(session.encode(), (worker.session or "").encode()):
        return worker
    if worker.stage is Stage.CONSENT:
        # They have done nothing yet, so the arrival takes over, and the old cookie stops working.
        return transaction.workers.update(worker, key=_make_key(), session=session)
    raise IdInUseError(f"The participant {worker.participant!r} has started in another browser.")


def _make_key() -> str:
    return secrets.token_urlsafe(16)


def answer_consent(study: StoredStudy, worker_id: int, *, agreed: bool) -> None:
    """Move a worker on to the instructions or, if they declined, to the exit."""
    if agreed:
        _move(study, worker_id, Stage.CONSENT, stage=Stage.INSTRUCTIONS)
    else:
        _move(study, worker_id, Stage.CONSENT, stage=Stage.EXIT, outcome=Outcome.DECLINED)


def read_instructions(study: StoredStudy, worker_id: int) -> None:
    """Move a worker on from the instructions, to the quiz if the study has one."""
    next_stage = Stage.QUIZ if study.settings.quiz else Stage.TASK
    _move(study, worker_id, Stage.INSTRUCTIONS, stage=next_stage)


def answer_quiz(
    study: StoredStudy, worker_id: int, answers: Sequence[str], *, attempt: int
) -> None:
    """Mark the quiz. `attempt` counts from 1, so that a form sent twice uses only one try."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is not Stage.QUIZ or attempt != worker.n_quiz_tries + 1:
            return
        if list(answers) == [question.answer for question in study.settings.quiz]:
            transaction.workers.update(worker, n_quiz_tries=attempt, stage=Stage.TASK)
        elif attempt < N_QUIZ_TRIES:
            transaction.workers.update(worker, n_quiz_tries=attempt)
        else:
            transaction.workers.update(
                worker, n_quiz_tries=attempt, stage=Stage.EXIT, outcome=Outcome.QUIZ_FAILED
            )


def answer_survey(study: StoredStudy, worker_id: int, answers: Mapping[str, str]) -> None:
    """Store the answers that are not blank, by question, and move the worker to the exit."""
    survey = {}
    for question, answer in answers.items():
        if answer.strip():
            # PostgreSQL cannot store a NUL character.
            survey[question] = answer.replace("\0", "")[:LONGEST_ANSWER]
    _move(study, worker_id, Stage.SURVEY, stage=Stage.EXIT, survey=survey)


def _move(study: StoredStudy, worker_id: int, expected: Stage, **changes: object) -> None:
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is expected:
            transaction.workers.update(worker, **changes)
