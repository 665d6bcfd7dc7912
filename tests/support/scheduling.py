"""Studies whose models get made-up results at once, for tests of who is given which task."""

from itertools import count

import numpy as np

from crowdclean import load_study
from crowdclean.core.votes import Decisions
from crowdclean.explainers.explanation import Explanation
from crowdclean.rounds.job import JobResult
from crowdclean.runner import jobs
from crowdclean.runner.start import start_study
from crowdclean.tasks.clean.content import CleanContent
from tests.support.studies import describe_study

_STUDY_NUMBERS = count()


def start_untrained(store, arm=None, *, choose_document=None, **sections):
    """Return a live study with a name of its own, whose first tasks are ready."""
    given = describe_study(arm, name=f"run{next(_STUDY_NUMBERS)}", **sections)
    study = start_study(store, load_study(given))
    grow_all(study, choose_document)
    return study


def grow_all(study, choose_document=None):
    """Give a result to every model that waits for one, and return their number."""
    n_grown = 0
    while claims := jobs.claim_jobs(study, 100):
        for claim in claims:
            grow(study, claim, choose_document)
        n_grown += len(claims)
    return n_grown


def grow(study, claim, choose_document=None):
    """Save a result whose decisions record whose votes went in.

    `choose_document` gives the one document of a child's task from its parent and its number. By
    default no two tasks are the same.
    """
    model = claim.model
    n_children = (*study.settings.get_arm(model.arm).n_children, 0)[model.round]
    if study.settings.crowd.together and not claim.job.prepare_tasks:
        n_children = 0
    contents = []
    for child in range(n_children):
        document = choose_document(model, child) if choose_document else f"{model.id}.{child}"
        explanation = Explanation("astro", weights={"moon": 1, "alpha": 1}, document_id=document)
        contents.append(CleanContent((explanation,)))
    voters = Decisions({submission.worker: 1.0 for submission in claim.job.submissions})
    probabilities = {"ood": np.full((1, 2), 0.5)}
    result = JobResult(voters, {"ood": {}}, probabilities, contents=tuple(contents))
    jobs.save_result(study, claim, result)
