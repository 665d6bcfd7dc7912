"""Scores by round, and the gold standards' scores that are drawn beside them."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import estimate_score


class _CurveRow(NamedTuple):
    arm: str
    round: int
    split: str
    metric: str
    mean: float
    low: float
    high: float
    n: int
    n_paths: int
    interval: str
    finished: bool
    minutes: float


class _PathRow(NamedTuple):
    arm: str
    round: int
    split: str
    path: int
    mean: float


class _GoldRow(NamedTuple):
    name: str
    split: str
    metric: str
    value: float
    published: bool


def tabulate_curves(
    snapshot: Snapshot, metrics: Sequence[str] = (), splits: Sequence[str] = ()
) -> pd.DataFrame:
    """Return each arm's mean score in each round, with its 95% interval.

    Every first-round path counts equally, however many models it has. The column `n` counts the
    models, `interval` says which variation the interval covers, and `minutes` is the time that
    the arm's workers have spent up to and including the round.

    Args:
        snapshot: The study's results.
        metrics: The metrics to include. By default, all that each split allows.
        splits: The held-out splits to include. By default, all.
    """
    measures = _list_measures(snapshot, metrics, splits)
    rows = []
    for arm, round in snapshot.list_rounds():
        rows += _summarise_round(snapshot, arm, round, measures)
    table = pd.DataFrame(rows, columns=_CurveRow._fields)
    return table.round({"mean": 12, "low": 12, "high": 12, "minutes": 2})


def _summarise_round(
    snapshot: Snapshot, arm: str, round: int, measures: list[tuple[str, str]]
) -> list[_CurveRow]:
    models_by_path = snapshot.rounds[arm, round]
    n_models = sum(map(len, models_by_path.values()))
    n_paths = len(models_by_path)
    interval = "paths and documents" if n_paths > 1 else "documents only"
    finished = snapshot.is_finished(arm, round)
    tasks = snapshot.list_used_tasks_until(arm, round)
    minutes = snapshot.sum_minutes(tasks)

    rows = []
    for split, metric in measures:
        estimate = estimate_score(snapshot.score_paths(split, metric)[arm, round])
        row = _CurveRow(
            arm=arm,
            round=round,
            split=split,
            metric=metric,
            mean=estimate.mean,
            low=estimate.low,
            high=estimate.high,
            n=n_models,
            n_paths=n_paths,
            interval=interval,
            finished=finished,
            minutes=minutes,
        )
        rows.append(row)
    return rows


def tabulate_paths(snapshot: Snapshot, metric: str) -> pd.DataFrame:
    """Return the mean score of each first-round path in each round.

    The uncleaned model's score is repeated as round 0 of every path, so that each path can be
    drawn as a line of its own.
    """
    rows = []
    for split, _ in _list_measures(snapshot, [metric]):
        matrices = snapshot.score_paths(split, metric)
        for arm, round in snapshot.list_rounds():
            means = [scores.mean() for scores in matrices[arm, round]]
            if round == 0:
                first_round = snapshot.rounds.get((arm, 1), {})
                mean_by_path = dict.fromkeys(first_round, means[0])
            else:
                mean_by_path = dict(zip(snapshot.rounds[arm, round], means, strict=True))
            for path, mean in mean_by_path.items():
                rows.append(_PathRow(arm, round, split, path, mean))
    return pd.DataFrame(rows, columns=_PathRow._fields)


def tabulate_gold(snapshot: Snapshot) -> pd.DataFrame:
    """Return the gold standards' scores, in the study file's order.

    A published figure has only an accuracy. A gold standard that is not trained yet has no rows.
    """
    rows = []
    for gold in snapshot.settings.gold:
        for split, accuracy in snapshot.settings.get_published_accuracy(gold).items():
            rows.append(_GoldRow(gold.name, split, "accuracy", accuracy, published=True))

        model = snapshot.scored_gold.get(gold.name)
        if model is None:
            continue
        for split, scores in snapshot.scores[model.id].items():
            for metric, value in scores.items():
                rows.append(_GoldRow(gold.name, split, metric, value, published=False))
    return pd.DataFrame(rows, columns=_GoldRow._fields)


def _list_measures(
    snapshot: Snapshot, metrics: Sequence[str], splits: Sequence[str] = ()
) -> list[tuple[str, str]]:
    """Return the pairs of split and metric that are asked for and that the labels allow."""
    measures = []
    for split in splits or snapshot.settings.splits:
        for metric in snapshot.list_metrics(split):
            if not metrics or metric in metrics:
                measures.append((split, metric))
    return measures
