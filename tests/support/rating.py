"""Small rate studies, and workers who take both looks."""

import pandas as pd

from crowdclean import runner
from tests.support.studies import arrive, make_posts, start

RATE = {"task": "rate", "branches": [1], "workers": 2, "documents": 5, "samples": 100}


def make_test_posts(n_mistakes):
    """Return in-domain posts, of which the model gets this many wrong and 16 right."""
    return pd.concat([make_posts(16, 2), make_posts(n_mistakes, 4, shortcuts_hold=False)])


def start_rating(store, *arms, n_mistakes=4, **sections):
    """Return a live rate study. Each arm is given by the keys that differ from `RATE`."""
    arms = [RATE | changes for changes in arms or [{}]]
    return start(store, arms, data={"test": make_test_posts(n_mistakes)}, **sections)


def answer(trust, why="Because.", how="By the words."):
    """Return the form of one look."""
    return {"trust": [trust], "why": [why], "how": [how]}


def rate(study, **answers_by_arm):
    """Let a new worker rate, with the next pair of answers for whichever arm they get."""
    assignment = arrive(study)
    with study.read() as transaction:
        arm = transaction.models.get_in_arm(assignment.task.model_id).arm
    for part, trust in enumerate(answers_by_arm[arm].pop(), 1):
        runner.submit(study, assignment.worker.id, 1, answer(trust), part=part)
