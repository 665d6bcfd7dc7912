"""A worker's steps round the task. Answering a step that they are not at changes nothing."""

import secrets
from collections.abc import Mapping, Sequence

from crowdclean.core.errors import IdInUseError
from crowdclean.core.states import Outcome, Stage
from crowdclean.runner.leases import find_prospects
from crowdclean.storage import StoredStudy, WorkerRecord

N_QUIZ_TRIES = 2
LONGEST_ANSWER = 5000


def join(
    study: StoredStudy, participant: str | None = None, session: str | None = None
) -> WorkerRecord:
    """A worker for an arrival without a cookie. It takes no slot.

    A known participant goes on where they were if they bring the same `session`, which only they know, or if
    they never got past the first page. Any earlier cookie then stops working, unless the session vouches for both.
    """
    with study.write() as transaction:
        known = transaction.workers.find_participant(participant) if participant else None
        if (
            known
            and session
            and secrets.compare_digest(session.encode(), (known.session or "").encode())
        ):
            return known
        key = secrets.token_urlsafe(16)
        if known and known.stage is Stage.CONSENT:
            return transaction.workers.update(known, key=key, session=session)
        if known:
            raise IdInUseError(f"The participant {participant!r} has started in another browser.")
        worker = transaction.workers.add(
            key=key, participant=participant, session=session, joined_at=transaction.now
        )
        if not any(find_prospects(study, transaction, worker)):
            return transaction.workers.update(worker, stage=Stage.EXIT, outcome=Outcome.FULL)
        return worker


def answer_consent(study: StoredStudy, worker_id: int, *, agreed: bool) -> None:
    if agreed:
        _move(study, worker_id, Stage.CONSENT, stage=Stage.INSTRUCTIONS)
    else:
        _move(study, worker_id, Stage.CONSENT, stage=Stage.EXIT, outcome=Outcome.DECLINED)


def read_instructions(study: StoredStudy, worker_id: int) -> None:
    _move(
        study,
        worker_id,
        Stage.INSTRUCTIONS,
        stage=Stage.QUIZ if study.settings.quiz else Stage.TASK,
    )


def answer_quiz(
    study: StoredStudy, worker_id: int, answers: Sequence[str], *, attempt: int
) -> None:
    """Mark the quiz. `attempt` counts from 1, so that a form sent twice uses one try."""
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
    survey = {
        question: answer.replace("\0", "")[:LONGEST_ANSWER]
        for question, answer in answers.items()
        if answer.strip()
    }
    _move(study, worker_id, Stage.SURVEY, stage=Stage.EXIT, survey=survey)


def _move(study: StoredStudy, worker_id: int, expected: Stage, **changes: object) -> None:
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is expected:
            transaction.workers.update(worker, **changes)
