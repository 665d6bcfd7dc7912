"""How often 95% intervals hold the truth, and how often two identical arms differ. All simulated.

Each path is a classifier with a skill and a bias of its own, and each trial draws new paths and new documents.
"""

import numpy as np
from scipy.special import expit

from crowdclean.analysis.statistics import estimate_difference, estimate_score
from crowdclean.models.scoring import METRICS

N_TRIALS = 2000


def draw_documents(rng, n_documents):
    truth = (rng.random(n_documents) < 0.4).astype(int)
    return truth, rng.normal(size=n_documents)


def score_paths(rng, metric, documents, n_paths, spread):
    truth, look = documents
    skill, bias = rng.normal([[0.8], [0.4]], spread, (2, n_paths))[:, :, None]
    chances = expit(
        skill * (2 * truth - 1) + bias + look + rng.normal(0, 0.4, (n_paths, len(truth)))
    )
    return np.array([METRICS[metric](truth, np.column_stack([1 - each, each])) for each in chances])


def run():
    rng = np.random.default_rng(0)
    for n_paths, n_documents, spread in [
        (10, 1600, 0.2),
        (10, 300, 0.05),
        (3, 700, 0.2),
        (2, 700, 0.2),
    ]:
        row = {"paths, documents, spread": f"{n_paths}, {n_documents}, {spread}"}
        for metric in METRICS:
            truth = np.mean(
                [
                    score_paths(rng, metric, draw_documents(rng, 4000), 1, spread).mean()
                    for _ in range(5000)
                ]
            )
            covered = differed = 0
            for _ in range(N_TRIALS):
                documents = draw_documents(rng, n_documents)
                first, second = (
                    score_paths(rng, metric, documents, n_paths, spread) for _ in range(2)
                )
                interval = estimate_score(first)
                covered += interval.low <= truth <= interval.high
                differed += estimate_difference(first, second).p < 0.05
            row[metric] = f"{covered / N_TRIALS:.1%} / {differed / N_TRIALS:.1%}"
        yield row
