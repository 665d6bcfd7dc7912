import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from crowdclean.tasks.predict.intervals import estimate_difference, estimate_mean


def draw_guesses(rng, ease, arm="a", n_workers=20, skill_spread=0.5):
    """Return guesses on four documents of each stratum. `ease` has each stratum's log odds."""
    rows = []
    for worker, skill in enumerate(rng.normal(0, skill_spread, n_workers)):
        for stratum, of_stratum in enumerate(ease):
            for document in rng.choice(len(of_stratum), 4, replace=False):
                score = float(rng.random() < expit(of_stratum[document] + skill))
                rows.append((arm, f"{arm}{worker}", f"{stratum}-{document}", stratum, score))
    return pd.DataFrame(rows, columns=["arm", "worker", "document", "stratum", "score"])


@pytest.mark.parametrize(("n_mistakes", "document_spread", "skill_spread"), [(5, 2, 0), (60, 0, 2)])
def test_the_interval_covers_the_truth_whether_documents_or_workers_vary(
    n_mistakes, document_spread, skill_spread
):
    rng = np.random.default_rng(0)
    n_covered = 0
    for _ in range(50):
        ease = [rng.normal(0, document_spread, size) for size in (60, n_mistakes)]
        estimate = estimate_mean(draw_guesses(rng, ease, skill_spread=skill_spread))
        n_covered += estimate.low <= 0.5 <= estimate.high
    assert n_covered >= 45  # Taking the guesses as independent covers it about 35 times.


def test_documents_that_two_arms_share_cancel_in_their_difference():
    rng = np.random.default_rng(0)
    ease = [np.array([9, 9, -9, -9])] * 2
    first, second = draw_guesses(rng, ease, "a"), draw_guesses(rng, ease, "b")
    shared = estimate_difference(first, second)
    apart = estimate_difference(first, second.assign(document="other " + second["document"]))
    assert shared.high - shared.low < (apart.high - apart.low) / 3


def test_a_perfect_score_has_an_interval_and_a_single_worker_has_none():
    rng = np.random.default_rng(0)
    ease = [np.full(10, 99)] * 2
    assert 0.8 < estimate_mean(draw_guesses(rng, ease)).low < 0.99
    assert math.isnan(estimate_mean(draw_guesses(rng, ease, n_workers=1)).low)
