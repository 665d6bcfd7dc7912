"""A worker's stages before and after the task.

Answering for a stage that the worker is not at changes nothing, so a form can be sent twice.
"""

from collections.abc import Sequence

from crowdclean.core.states import Outcome, Stage
from crowdclean.storage import StoredStudy

N_QUIZ_TRIES = 2


def answer_consent(study: StoredStudy, worker_id: int, *, agreed: bool) -> None:
    """Move a worker on to the first questions or the instructions. If they declined, to the exit.

    A worker who has declined can go back and agree.
    """
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is not Stage.CONSENT and worker.outcome is not Outcome.DECLINED:
            return
        if agreed:
            has_questions = bool(study.settings.list_questions("before"))
            next_stage = Stage.OPENING_SURVEY if has_questions else Stage.INSTRUCTIONS
            transaction.workers.update(worker, stage=next_stage, outcome=None)
        else:
            transaction.workers.update(worker, stage=Stage.EXIT, outcome=Outcome.DECLINED)


def read_instructions(study: StoredStudy, worker_id: int) -> None:
    """Move a worker on from the instructions, to the quiz if the study has one."""
    next_stage = Stage.QUIZ if study.settings.quiz else Stage.TASK
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is Stage.INSTRUCTIONS:
            transaction.workers.update(worker, stage=next_stage)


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
