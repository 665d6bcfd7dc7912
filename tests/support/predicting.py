"""Small studies in which workers guess the model's answers."""

import pandas as pd

from crowdclean import runner
from tests.support.studies import arrive, make_posts

PREDICT = {"task": "predict", "branches": [1], "workers": 3, "explainer": "contributions"}


def with_mistakes(n_mistakes=12):
    """Return a `data` section whose test set has 20 posts that the model gets right, and others."""
    misleading = make_posts(n_mistakes, 4, shortcuts_hold=False)
    return {"test": pd.concat([make_posts(20, 2), misleading], ignore_index=True)}


def guess(study, choose):
    """Have a new worker answer, where `choose` gives a class for the content and a document."""
    assignment = arrive(study)
    content = runner.read_content(study, assignment.task.model_id)
    form = {}
    for number, document in enumerate(content.new_documents, 1):
        form[f"guess-{number}"] = [str(content.classes.index(choose(content, document)))]
    runner.submit(study, assignment.worker.id, assignment.task.number, form)
