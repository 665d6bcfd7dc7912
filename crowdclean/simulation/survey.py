"""How simulated workers get through the survey. Their answers mean nothing."""

from crowdclean import runner
from crowdclean.core.seeds import make_rng
from crowdclean.settings.survey import When
from crowdclean.storage import StoredStudy, WorkerRecord


def answer_at_random(study: StoredStudy, worker: WorkerRecord, when: When) -> None:
    """Send a page of questions with a random answer to each scale and each required question."""
    questions = study.settings.list_questions(when)
    if not questions:
        return
    rng = make_rng(study.settings.seed, "survey", when, worker.number)
    answers = {}
    for question in questions:
        if question.scale or question.required:
            choices = question.choices or ("simulated",)
            answers[question.key] = choices[rng.integers(len(choices))]
    runner.answer_survey(study, worker.id, answers, when=when)
