"""Taking a worker's answers to the questions before and after the task."""

from collections.abc import Mapping

from crowdclean.core.errors import SubmissionError
from crowdclean.core.states import Stage
from crowdclean.settings.survey import SurveyQuestion, When
from crowdclean.storage import StoredStudy

LONGEST_ANSWER = 5000

# The stage at which the questions are asked, and the stage that follows.
_STAGES = {
    "before": (Stage.OPENING_SURVEY, Stage.INSTRUCTIONS),
    "after": (Stage.SURVEY, Stage.EXIT),
}


class UnansweredError(SubmissionError):
    """A required question has no answer.

    Attributes:
        keys: The keys of all such questions.
    """

    def __init__(self, keys: list[str]) -> None:
        super().__init__(f"The question {keys[0]!r} is required. Answer it.")
        self.keys = keys


def answer_survey(
    study: StoredStudy, worker_id: int, answers: Mapping[str, str], *, when: When = "after"
) -> bool:
    """Store the answers that are not blank, and move the worker on.

    Only the questions of this one page count, and nothing changes unless the worker is at it.

    Args:
        study: The study.
        worker_id: Who answers.
        answers: By the key of each question.
        when: Which page of questions it is.

    Returns:
        Whether these answers are the stored ones. Others may have been sent before.

    Raises:
        UnansweredError: A required question has no answer. Nothing is stored.
        SubmissionError: An answer was not on offer. Nothing is stored.
    """
    questions = study.settings.list_questions(when)
    given = {}
    for question in questions:
        if answer := _read_answer(question, answers.get(question.key, "")):
            given[question.key] = answer

    stage, next_stage = _STAGES[when]
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is not stage:
            return all(worker.survey.get(asked.key) == given.get(asked.key) for asked in questions)
        unanswered = [asked.key for asked in questions if asked.required and asked.key not in given]
        if unanswered:
            raise UnansweredError(unanswered)
        transaction.workers.update(worker, stage=next_stage, survey=worker.survey | given)
        return True


def _read_answer(question: SurveyQuestion, sent: str) -> str:
    """Return the answer to store, or "" for a blank one."""
    sent = sent.replace("\0", "")  # PostgreSQL cannot store a NUL character.
    if not sent.strip():
        return ""
    if question.is_free_text:
        return sent[:LONGEST_ANSWER]
    for choice in question.choices:
        if choice.split() == sent.split():  # A browser rewrites line breaks.
            return choice
    raise SubmissionError(f"{sent[:80]!r} is no answer to {question.key!r}. Choose one on offer.")
