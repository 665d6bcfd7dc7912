"""A worker's stages before and after the task.

Answering for a stage that the worker is not at changes nothing, so a form can be sent twice.
"""

from collections.abc import Mapping, Sequence

from crowdclean.core.states import Outcome, Stage
from crowdclean.storage import StoredStudy, WorkerRecord

N_QUIZ_TRIES = 2
LONGEST_ANSWER = 5000


def answer_consent(study: StoredStudy, worker_id: int, *, agreed: bool) -> None:
    """Move a worker on to the instructions or, if they declined, to the exit.

    A worker who has declined can go back and agree.
    """
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is not Stage.CONSENT and worker.outcome is not Outcome.DECLINED:
            return
        if agreed:
            transaction.workers.update(worker, stage=Stage.INSTRUCTIONS, outcome=None)
        else:
            transaction.workers.update(worker, stage=Stage.EXIT, outcome=Outcome.DECLINED)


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


def answer_survey(study: StoredStudy, worker_id: int, answers: Mapping[str, str]) -> bool:
    """Store the answers that are not blank, by question, and move the worker to the exit.

    Returns:
        Whether these answers are the stored ones. Others may have been sent before.
    """
    survey = {}
    for question, answer in answers.items():
        if answer.strip():
            # PostgreSQL cannot store a NUL character.
            survey[question] = answer.replace("\0", "")[:LONGEST_ANSWER]
    worker = _move(study, worker_id, Stage.SURVEY, stage=Stage.EXIT, survey=survey)
    return worker.survey == survey


def _move(study: StoredStudy, worker_id: int, expected: Stage, **changes: object) -> WorkerRecord:
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is expected:
            return transaction.workers.update(worker, **changes)
        return worker
