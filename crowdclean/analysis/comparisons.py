"""Testing each arm and round against round 0, the gold standards, other arms and the baselines."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, combinations
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from crowdclean.analysis.baselines import score_baselines
from crowdclean.analysis.primary import Comparison, plan_primary
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import estimate_difference
from crowdclean.core.documents import TEST
from crowdclean.core.values import UNCLEANED, Array
from crowdclean.core.verdicts import (
    BETTER,
    HIGHER,
    LOWER,
    ONE_PATH,
    WORSE,
    correct_holm,
    reach_verdict,
)
from crowdclean.models.scoring import METRICS
from crowdclean.settings.arm_models import name_reset, name_resets


class _Reference(NamedTuple):
    """What the models of one arm and round are compared with.

    Attributes:
        kind: "start", "gold", "arm" or "baseline".
        name: "uncleaned", or the name of the gold standard, the other arm or the baseline.
        scores: Its matrix of paths by documents. A single model has one row.
        paired: False for a published figure, which has no score for each document.
    """

    kind: str
    name: str
    scores: Array
    paired: bool = True


# An arm, one of its rounds, and what that is compared with.
_Pair: TypeAlias = tuple[str, int, _Reference]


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
    """Return how each arm and round differs from round 0, gold standards, arms and baselines.

    Two arms are compared once in each round that both have, as the later one in the study file
    minus the earlier. `low`, `high` and `p` are uncorrected, and NaN if an arm has a single
    first-round path. Holm's correction gives `p_corrected`, and the `verdict` rests on that.
    `primary` marks the rows that `plan_primary` names.
    """
    pairs = chain(
        _pair_with_references(snapshot, split, metric),
        _pair_with_baselines(snapshot, split, metric),
    )
    rows = []
    for arm, round, reference in pairs:
        rows.append(_compare(snapshot, arm, round, split, metric, reference))
    table = pd.DataFrame(rows, columns=_ComparisonRow._fields)

    planned = []
    if split == snapshot.settings.main_split and metric == "accuracy":
        planned = plan_primary(snapshot.settings)
    is_primary = [Comparison(row.arm, row.round, row.kind, row.against) in planned for row in rows]
    table["primary"] = np.array(is_primary, dtype=bool)
    table["p_corrected"] = _correct(table, planned)

    # A class's share is not better for rising. Nor is a lower score in domain worse: that is
    # what losing a shortcut looks like.
    directions = (HIGHER, LOWER)
    if metric in METRICS and split != TEST:
        directions = (BETTER, WORSE)
    verdicts = []
    for row in table.itertuples():
        verdicts.append(reach_verdict(row.difference, row.p_corrected, *directions, ONE_PATH))
    return table.assign(verdict=np.array(verdicts, dtype=str))


def _correct(table: pd.DataFrame, planned: list[Comparison]) -> Array:
    """Return corrected p-values. Each kind of primary rows is a family, and so are all others.

    A primary family counts its planned tests, so its verdicts hold while some are still to come.
    """
    p_values = table["p"].to_numpy(float)
    is_primary = table["primary"].to_numpy()
    corrected = np.empty(len(table))
    corrected[~is_primary] = correct_holm(p_values[~is_primary])
    for kind, n_tests in Counter(comparison.kind for comparison in planned).items():
        in_family = is_primary & (table["kind"] == kind).to_numpy()
        corrected[in_family] = correct_holm(p_values[in_family], n_tests)
    return corrected


def _pair_with_references(snapshot: Snapshot, split: str, metric: str) -> Iterator[_Pair]:
    matrices = snapshot.score_paths(split, metric)
    gold_references = _list_gold_references(snapshot, split, metric)
    cleaned_rounds = _list_cleaned_rounds(snapshot)

    for arm, round in cleaned_rounds:
        yield arm, round, _Reference("start", UNCLEANED, matrices[arm, 0])
        for reference in gold_references:
            yield arm, round, reference

    for (earlier_arm, earlier_round), (arm, round) in combinations(cleaned_rounds, 2):
        if round == earlier_round:
            yield arm, round, _Reference("arm", earlier_arm, matrices[earlier_arm, round])


def _pair_with_baselines(snapshot: Snapshot, split: str, metric: str) -> Iterator[_Pair]:
    baselines = score_baselines(snapshot, split, metric)
    resets = set(name_resets(snapshot.settings))
    for arm, round in _list_cleaned_rounds(snapshot):
        of_other_models = resets - {name_reset(snapshot.settings, arm)}
        for name, scores in baselines.items():
            if name not in of_other_models:
                yield arm, round, _Reference("baseline", name, scores[np.newaxis])


def _list_cleaned_rounds(snapshot: Snapshot) -> list[tuple[str, int]]:
    """Of a list's steps, only the latest is a result."""
    rounds = [(arm, round) for arm, round in snapshot.list_rounds() if round > 0]
    return rounds[-1:] if snapshot.settings.is_open_ended else rounds


def _list_gold_references(snapshot: Snapshot, split: str, metric: str) -> list[_Reference]:
    references = []
    for gold in snapshot.settings.gold:
        published = snapshot.settings.get_published_accuracy(gold)
        if gold.name in snapshot.scored_gold:
            model = snapshot.scored_gold[gold.name]
            scores = snapshot.score_documents(model.id, split, metric)
            references.append(_Reference("gold", gold.name, scores[np.newaxis]))
        elif metric == "accuracy" and split in published:
            n_documents = len(snapshot.truth[split])
            constant = np.full((1, n_documents), published[split])
            references.append(_Reference("gold", gold.name, constant, paired=False))
    return references


def _compare(
    snapshot: Snapshot, arm: str, round: int, split: str, metric: str, reference: _Reference
) -> _ComparisonRow:
    scores = snapshot.score_paths(split, metric)[arm, round]
    fewest_paths = len(scores)
    finished = snapshot.is_finished(arm, round)
    if reference.kind == "arm":
        fewest_paths = min(fewest_paths, len(reference.scores))
        finished = finished and snapshot.is_finished(reference.name, round)

    estimate = estimate_difference(scores, reference.scores)
    if fewest_paths < 2 and not snapshot.settings.is_open_ended:
        # A single path cannot show how much the result depends on who did the work. A team that
        # marks a list asks only about the model that it has.
        estimate = estimate._replace(low=math.nan, high=math.nan, p=math.nan)
    return _ComparisonRow(
        arm=arm,
        round=round,
        split=split,
        metric=metric,
        kind=reference.kind,
        against=reference.name,
        difference=estimate.mean,
        low=estimate.low,
        high=estimate.high,
        p=estimate.p,
        paired=reference.paired,
        finished=finished,
    )
