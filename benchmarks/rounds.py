"""How long a worker waits for a round, and what screening a slow model's pool costs in coverage."""

from functools import partial
from itertools import chain

import crowdclean
from benchmarks.common import read, time_call, write_time
from crowdclean.core.votes import Decisions
from crowdclean.explainers.importance import measure_importance
from crowdclean.explainers.study_documents import explain_rows
from crowdclean.rounds.job import RoundJob
from crowdclean.rounds.run import run_job
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks.picking import PickRequest, pick_documents

CASES = [
    ("logistic", "religion"),
    ("svm", "religion"),
    ("forest", "religion"),
    ("svm", "dvd"),
    ("forest", "dvd"),
]
_JUDGED_POOL = 300  # To judge a pick, all of its pool must be explained in full.


def run():
    """Yield a row for each case."""
    for kind, name in CASES:
        seconds = time_call(partial(run_job, _prepare(kind, name), RoundJob("crowd")))
        row = {"case": f"{kind}, {name}", "a round": write_time(seconds)}
        yield row | _compare_coverage(_prepare(kind, name, pool=_JUDGED_POOL))


def _prepare(kind, name, **arm):
    study = {
        "name": name,
        "data": {"train": read(name, "train"), "test": read(name, "test")},
        "model": {"kind": kind},
        "arm": [{"name": "crowd", "branches": [1], **arm}],
    }
    return PreparedStudy(crowdclean.load_study(study))


def _compare_coverage(prepared):
    """Return the importance that the task covers, as a share of what an unscreened pick covers.

    Both are judged by explanations with a seed that neither has seen.
    """
    [arm] = prepared.settings.arm
    model = prepared.train(arm, Decisions())
    pool = model.learner.sample_rows("train", arm.pool, arm.name, "", 0).tolist()
    for_picking, for_judging = (
        explain_rows(model, "train", pool, arm, arm.words, seed) for seed in (1, 2)
    )
    importance = measure_importance(for_judging)
    words_by_id = {explanation.document_id: explanation.weights for explanation in for_judging}

    def measure_coverage(explanations):
        words = [words_by_id[explanation.document_id] for explanation in explanations]
        return sum(importance[word] for word in set(chain.from_iterable(words)))

    candidates = [(explanation,) for explanation in for_picking]
    request = PickRequest(pool, lambda *_: candidates, arm.documents, arm.words, rng=None)
    unscreened = measure_coverage(chain.from_iterable(pick_documents("submodular", request)))
    [task] = run_job(prepared, RoundJob("crowd")).contents
    return {
        "coverage": f"{measure_coverage(task.explanations) / unscreened:.0%}",
        "by chance": f"{measure_coverage(for_judging[: arm.documents]) / unscreened:.0%}",
    }
