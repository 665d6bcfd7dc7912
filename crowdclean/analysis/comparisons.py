"""Testing each arm and round against the uncleaned model, the gold standards and other arms."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import LEVEL, correct_holm, estimate_difference
from crowdclean.core.values import BETTER, ONE_PATH, UNCLEANED, UNCLEAR, WORSE, Array


class _Baseline(NamedTuple):
    """What the models of one arm and round are compared with.

    Attributes:
        kind: "start", "gold" or "arm".
        name: "uncleaned", or the name of the gold standard or of the other arm.
        scores: Its matrix of paths by documents. A single model has one row.
        paired: False for a published figure, which has no score for each document.
    """

    kind: str
    name: str
    scores: Array
    paired: bool = True


class _ComparisonRow(NamedTuple):
    arm: str
    round: int
    split: str
    metric: str
    kind: str
    against: str
    difference: float
    low: float
    high: float
    p: float
    paired: bool
    finished: bool


def tabulate_comparisons(snapshot: Snapshot, split: str, metric: str) -> pd.DataFrame:
    """Return how each arm and round differs from round 0, each gold standard and other arms.

    Two arms are compared once in each round that both have, as the later one in the study file
    minus the earlier. `low`, `high` and `p` are uncorrected, and NaN if an arm has a single
    first-round path. All the rows form one family for Holm's correction, which gives
    `p_corrected`; the `verdict` rests on that.
    """
    rows = []
    for arm, round, baseline in _pair_with_baselines(snapshot, split, metric):
        rows.append(_compare(snapshot, arm, round, split, metric, baseline))
    table = pd.DataFrame(rows, columns=_ComparisonRow._fields)

    corrected = correct_holm(table["p"].to_numpy(float))
    verdicts = list(map(_reach_verdict, table["difference"], corrected))
    return table.assign(p_corrected=corrected, verdict=np.array(verdicts, dtype=str))


def _pair_with_baselines(
    snapshot: Snapshot, split: str, metric: str
) -> Iterator[tuple[str, int, _Baseline]]:
    matrices = snapshot.score_paths(split, metric)
    gold_baselines = _list_gold_baselines(snapshot, split, metric)
    cleaned_rounds = [(arm, round) for arm, round in snapshot.list_rounds() if round > 0]

    for arm, round in cleaned_rounds:
        yield arm, round, _Baseline("start", UNCLEANED, matrices[arm, 0])
        for baseline in gold_baselines:
            yield arm, round, baseline

    for (earlier_arm, earlier_round), (arm, round) in combinations(cleaned_rounds, 2):
        if round == earlier_round:
            yield arm, round, _Baseline("arm", earlier_arm, matrices[earlier_arm, round])


def _list_gold_baselines(snapshot: Snapshot, split: str, metric: str) -> list[_Baseline]:
    baselines = []
    for gold in snapshot.settings.gold:
        published = snapshot.settings.get_published_accuracy(gold)
        if gold.name in snapshot.scored_gold:
            model = snapshot.scored_gold[gold.name]
            scores = snapshot.score_documents(model.id, split, metric)
            baselines.append(_Baseline("gold", gold.name, scores[np.newaxis]))
        elif metric == "accuracy" and split in published:
            n_documents = len(snapshot.truth[split])
            constant = np.full((1, n_documents), published[split])
            baselines.append(_Baseline("gold", gold.name, constant, paired=False))
    return baselines


def _compare(
    snapshot: Snapshot, arm: str, round: int, split: str, metric: str, baseline: _Baseline
) -> _ComparisonRow:
    scores = snapshot.score_paths(split, metric)[arm, round]
    fewest_paths = len(scores)
    finished = snapshot.is_finished(arm, round)
    if baseline.kind == "arm":
        fewest_paths = min(fewest_paths, len(baseline.scores))
        finished = finished and snapshot.is_finished(baseline.name, round)

    estimate = estimate_difference(scores, baseline.scores)
    if fewest_paths < 2:
        # A single path cannot show how much the result depends on who did the work.
        estimate = estimate._replace(low=math.nan, high=math.nan, p=math.nan)
    return _ComparisonRow(
        arm=arm,
        round=round,
        split=split,
        metric=metric,
        kind=baseline.kind,
        against=baseline.name,
        difference=estimate.mean,
        low=estimate.low,
        high=estimate.high,
        p=estimate.p,
        paired=baseline.paired,
        finished=finished,
    )


def _reach_verdict(difference: float, p_corrected: float) -> str:
    if math.isnan(p_corrected):
        return ONE_PATH
    if p_corrected >= LEVEL:
        return UNCLEAR
    if difference > 0:
        return BETTER
    return WORSE
