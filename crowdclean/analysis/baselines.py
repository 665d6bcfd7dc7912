"""The scores of the baselines, which need no crowd."""

from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.values import ORIGINAL, Array
from crowdclean.settings.arm_models import name_resets


class _BaselineRow(NamedTuple):
    name: str
    split: str
    metric: str
    value: float


def score_baselines(snapshot: Snapshot, split: str, metric: str) -> dict[str, Array]:
    """Return, by each baseline's name, one number for each document whose mean is its score.

    The threshold reset of each of the study's models comes first. It is worked out from the stored
    probabilities of round 0. A baseline that is not trained yet is left out, and so is the
    researcher's fitted model on a split that it may have been trained on.
    """
    scores = {}
    for name, arm in name_resets(snapshot.settings).items():
        uncleaned = snapshot.find_uncleaned(arm)
        if uncleaned:
            reset = snapshot.reset_threshold(uncleaned.id, split)
            scores[name] = reset.score_documents(metric, snapshot.truth[split], snapshot.classes)
    for model in snapshot.scored_baselines:
        if model.baseline != ORIGINAL or split in snapshot.settings.original_splits:
            scores[model.baseline] = snapshot.score_documents(model.id, split, metric)
    return scores


def tabulate_baselines(snapshot: Snapshot) -> pd.DataFrame:
    """Return every score of each baseline on each held-out split, baseline by baseline."""
    rows_by_name: dict[str, list[_BaselineRow]] = {}
    for split in snapshot.settings.splits:
        for metric in snapshot.list_metrics(split):
            for name, scores in score_baselines(snapshot, split, metric).items():
                row = _BaselineRow(name, split, metric, round(float(scores.mean()), 12))
                rows_by_name.setdefault(name, []).append(row)

    rows = []
    for own_rows in rows_by_name.values():
        rows += own_rows
    return pd.DataFrame(rows, columns=_BaselineRow._fields)
