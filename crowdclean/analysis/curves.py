"""Scores by round, the gold lines beside them, and the differences between the two."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import (
    LEVEL,
    Estimate,
    correct_holm,
    estimate_difference,
    estimate_score,
)
from crowdclean.core.values import BETTER, ONE_PATH, UNCLEANED, UNCLEAR, WORSE, Array


def list_rounds(snapshot: Snapshot) -> list[tuple[str, int]]:
    """The arms and rounds that have a scored model, in the study file's order."""
    planned = (
        (arm.name, round) for arm in snapshot.settings.arm for round in range(len(arm.branches) + 1)
    )
    return [key for key in planned if key in snapshot.rounds]


def tabulate_curves(
    snapshot: Snapshot, metrics: Sequence[str] = (), splits: Sequence[str] = ()
) -> pd.DataFrame:
    """For these metrics and splits, or all."""
    rows = []
    for arm, round in list_rounds(snapshot):
        paths = snapshot.rounds[arm, round]
        tasks = [
            t
            for t in snapshot.used_tasks
            if (m := snapshot.models[t.model_id]).arm == arm and m.round <= round
        ]
        about = (
            sum(map(len, paths.values())),
            len(paths),
            "paths and documents" if len(paths) > 1 else "documents only",
            snapshot.is_finished(arm, round),
            sum(task.duration_seconds or 0 for task in tasks) / 60,
        )
        for split, metric in _list_measures(snapshot, metrics, splits):
            rows.append(
                (
                    arm,
                    round,
                    split,
                    metric,
                    *estimate_score(snapshot.score_paths(split, metric)[arm, round])[:3],
                    *about,
                )
            )
    columns = [
        "arm",
        "round",
        "split",
        "metric",
        "mean",
        "low",
        "high",
        "n",
        "n_paths",
        "interval",
        "finished",
        "minutes",
    ]
    return pd.DataFrame(rows, columns=columns).round(
        {"mean": 12, "low": 12, "high": 12, "minutes": 2}
    )


def tabulate_paths(snapshot: Snapshot, metric: str) -> pd.DataFrame:
    """Each first-round path's own curve, starting from the root."""
    rows = []
    for split, _ in _list_measures(snapshot, [metric]):
        matrices = snapshot.score_paths(split, metric)
        for arm, round in list_rounds(snapshot):
            for path, scores in zip(snapshot.rounds[arm, round], matrices[arm, round], strict=True):
                starts = snapshot.rounds.get((arm, 1), {}) if round == 0 else [path]
                rows += [(arm, round, split, each, scores.mean()) for each in starts]
    return pd.DataFrame(rows, columns=["arm", "round", "split", "path", "mean"])


def tabulate_gold(snapshot: Snapshot) -> pd.DataFrame:
    rows = []
    for gold in snapshot.settings.gold:
        rows += [
            (gold.name, split, "accuracy", value, True)
            for split, value in snapshot.settings.published(gold).items()
        ]
        if model := snapshot.scored_gold.get(gold.name):
            by_split = snapshot.scores[model.id].items()
            rows += [
                (gold.name, split, metric, value, False)
                for split, scores in by_split
                for metric, value in scores.items()
            ]
    return pd.DataFrame(rows, columns=["name", "split", "metric", "value", "published"])


def tabulate_comparisons(snapshot: Snapshot, split: str, metric: str) -> pd.DataFrame:
    """Each arm and round against round 0, each gold standard and each other arm: one family for Holm's correction."""
    matrices, rows = snapshot.score_paths(split, metric), []
    for arm, round, kind, against, other, paired in _list_pairs(snapshot, split, metric):
        estimate = estimate_difference(matrices[arm, round], other)
        if len(matrices[arm, round]) < 2 or (kind == "arm" and len(other) < 2):
            estimate = Estimate(estimate.mean, math.nan, math.nan, math.nan)
        finished = snapshot.is_finished(arm, round) and (
            kind != "arm" or snapshot.is_finished(against, round)
        )
        rows.append((arm, round, split, metric, kind, against, *estimate, paired, finished))
    columns = [
        "arm",
        "round",
        "split",
        "metric",
        "kind",
        "against",
        "difference",
        "low",
        "high",
        "p",
        "paired",
        "finished",
    ]
    table = pd.DataFrame(rows, columns=columns)
    corrected = correct_holm(table["p"].to_numpy(float))
    claims = [np.isnan(corrected), corrected >= LEVEL, table["difference"].to_numpy(float) > 0]
    return table.assign(
        p_corrected=corrected, verdict=np.select(claims, [ONE_PATH, UNCLEAR, BETTER], WORSE)
    )


def _list_pairs(
    snapshot: Snapshot, split: str, metric: str
) -> Iterator[tuple[str, int, str, str, Array, bool]]:
    matrices = snapshot.score_paths(split, metric)
    gold_scores = {}
    for name, model in snapshot.scored_gold.items():
        gold_scores[name] = snapshot.score_documents(model.id, split, metric)[np.newaxis]
    rounds = [key for key in list_rounds(snapshot) if key[1]]
    for arm, round in rounds:
        yield arm, round, "start", UNCLEANED, matrices[arm, 0], True
        for gold in snapshot.settings.gold:
            if gold.name in gold_scores:
                yield arm, round, "gold", gold.name, gold_scores[gold.name], True
            elif metric == "accuracy" and split in (published := snapshot.settings.published(gold)):
                yield (
                    arm,
                    round,
                    "gold",
                    gold.name,
                    np.full_like(matrices[arm, 0], published[split]),
                    False,
                )
    for (other, other_round), (arm, round) in combinations(rounds, 2):
        if round == other_round:
            yield arm, round, "arm", other, matrices[other, round], True


def _list_measures(
    snapshot: Snapshot, metrics: Sequence[str], splits: Sequence[str] = ()
) -> list[tuple[str, str]]:
    pairs = (
        (split, metric)
        for split in splits or snapshot.settings.splits
        for metric in snapshot.list_metrics(split)
    )
    return [(split, metric) for split, metric in pairs if not metrics or metric in metrics]
