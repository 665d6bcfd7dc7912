"""Each worker's guesses, in the form from which a plan draws studies of other sizes."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from crowdclean.core.values import Array
from crowdclean.core.verdicts import LEVEL, correct_holm
from crowdclean.tasks.evidence import Contrast, Evidence, Sample
from crowdclean.tasks.predict.intervals import estimate_difference
from crowdclean.tasks.predict.tables import (
    TRUE_CLASS,
    estimate_gain,
    list_guesses,
    score_guesses,
)

_COLUMNS = ["arm", "document", "stratum", "score", "is_mistake"]


def take_sample(evidence: Evidence) -> Sample:
    """Return a record array of guesses for each worker."""
    paths = {}
    for arm in evidence.settings.arm:
        guesses = score_guesses(list_guesses(evidence, arm), arm)
        by_task = guesses.groupby("task")[_COLUMNS]
        paths[arm.name] = [own.to_records(index=False) for _, own in by_task]
    return Sample(paths, _compare, limit="the new documents that workers can be asked about")


def _compare(paths: Mapping[str, Sequence[Array]]) -> list[Contrast]:
    """Set the arms against each other, or a single arm against answering the true class."""
    by_arm = {}
    n_workers = 0
    for arm, workers in paths.items():
        numbers = n_workers + np.arange(len(workers))
        worker = np.repeat(numbers, list(map(len, workers)))
        by_arm[arm] = pd.DataFrame(np.concatenate(workers)).assign(worker=worker)
        n_workers += len(workers)

    estimates = {}
    for earlier, later in combinations(by_arm, 2):
        estimates[later, earlier] = estimate_difference(by_arm[later], by_arm[earlier])
    if not estimates:
        estimates = {(arm, TRUE_CLASS): estimate_gain(guesses) for arm, guesses in by_arm.items()}

    p_values = np.array([estimate.p for estimate in estimates.values()])
    corrected = correct_holm(p_values, len(estimates))
    contrasts = []
    for (names, estimate), p in zip(estimates.items(), corrected, strict=True):
        contrasts.append(Contrast("share_right", *names, estimate.mean, is_clear=p < LEVEL))
    return contrasts
