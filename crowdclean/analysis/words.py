"""What the crowd said about each word, and how far it agreed."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import measure_alpha
from crowdclean.analysis.veto_effects import estimate_effects
from crowdclean.core.votes import Mark
from crowdclean.settings import Arm, Gold


class _WordRow(NamedTuple):
    arm: str
    feature: str
    n_votes: int
    n_vetoes: int
    veto_rate: float
    effect: float
    n_endorsements: int | None = None
    endorsement_rate: float = math.nan
    n_unmarked: int | None = None
    unmarked_rate: float = math.nan


class _AgreementRow(NamedTuple):
    arm: str
    alpha: float
    n_vetoed: float
    n_by_half: int
    n_by_all: int
    unmarked_rate: float


class _GoldMatchRow(NamedTuple):
    arm: str
    gold: str
    precision: float
    recall: float
    endorsement_precision: float = math.nan
    endorsement_recall: float = math.nan


def tabulate_words(snapshot: Snapshot) -> pd.DataFrame:
    """Return the votes in use on each feature: arm by arm, by most votes and then by name.

    `effect` estimates how much vetoing the feature changed accuracy on the main split. It is
    positive if the veto helped, and NaN if no trained model vetoed the feature. The columns on
    endorsements and unmarked showings are missing in an arm with two answers. Every rate is a
    share of `n_votes`. The table is empty if the study's answers do not change its models.
    """
    rows = []
    if snapshot.task_kind.retrains:
        for arm in snapshot.settings.arm:
            rows += _list_word_rows(snapshot, arm)
    table = pd.DataFrame(rows, columns=_WordRow._fields)
    return table.astype({"n_endorsements": "Int64", "n_unmarked": "Int64"})


def _list_word_rows(snapshot: Snapshot, arm: Arm) -> list[_WordRow]:
    marks_by_feature: dict[str, Counter[str]] = defaultdict(Counter)
    for vote in snapshot.list_used_votes(arm.name):
        marks_by_feature[vote.feature][vote.mark] += 1
    effects = {}
    if not arm.is_open_ended:  # An effect rests on how the models of one round differ.
        effects = estimate_effects(snapshot, arm.name)

    rows = []
    for feature, marks in marks_by_feature.items():
        rows.append(_describe_word(arm, feature, marks, effects.get(feature, math.nan)))
    return sorted(rows, key=lambda row: (-row.n_votes, row.feature))


def _describe_word(arm: Arm, feature: str, marks: Counter[str], effect: float) -> _WordRow:
    n_votes = marks.total()
    n_vetoes = marks[Mark.VETO]
    row = _WordRow(arm.name, feature, n_votes, n_vetoes, n_vetoes / n_votes, effect)
    if not arm.can_endorse:
        return row
    return row._replace(
        n_endorsements=marks[Mark.ENDORSE],
        endorsement_rate=marks[Mark.ENDORSE] / n_votes,
        n_unmarked=marks[Mark.KEEP],
        unmarked_rate=marks[Mark.KEEP] / n_votes,
    )


def tabulate_agreement(snapshot: Snapshot, words: pd.DataFrame) -> pd.DataFrame:
    """Return how far each arm's workers agree, and how far the models that they ended with do.

    Args:
        snapshot: The study's results.
        words: What `tabulate_words` returned for it.

    Returns:
        A row for each arm that has votes. `alpha` is Krippendorff's, over the votes. Where
        workers can endorse, it treats an unmarked feature as missing, and `unmarked_rate` is the
        share of the votes that it so leaves out. The rest is about the arm's last models:
        `n_vetoed` is the mean number of features that one vetoes, and `n_by_half` and `n_by_all`
        count the features that at least half, or all, of them veto.
    """
    if snapshot.settings.is_open_ended:  # A team sees each other's marks.
        return pd.DataFrame(columns=_AgreementRow._fields)
    rows = []
    for arm, arm_words in words.groupby("arm", sort=False):
        last_models = snapshot.list_last_models(arm)
        n_models = len(last_models)
        models_vetoing: Counter[str] = Counter()
        for model in last_models:
            models_vetoing.update(snapshot.decisions[model.id].vetoed)

        counts = np.array(list(models_vetoing.values()))
        row = _AgreementRow(
            arm=arm,
            alpha=_measure_agreement(arm_words),
            n_vetoed=models_vetoing.total() / max(1, n_models),
            n_by_half=int(np.count_nonzero(counts >= n_models / 2)),
            n_by_all=int(np.count_nonzero(counts == n_models)),
            unmarked_rate=_measure_unmarked_rate(snapshot.settings.get_arm(arm), arm_words),
        )
        rows.append(row)
    return pd.DataFrame(rows, columns=_AgreementRow._fields)


def _measure_agreement(words: pd.DataFrame) -> float:
    n_opinions = words["n_votes"] - words["n_unmarked"].fillna(0)
    return measure_alpha(words["n_vetoes"].to_numpy(), n_opinions.to_numpy(dtype=int))


def _measure_unmarked_rate(arm: Arm, words: pd.DataFrame) -> float:
    if not arm.can_endorse:
        return math.nan
    return _divide(words["n_unmarked"].sum(), words["n_votes"].sum())


def tabulate_gold_match(snapshot: Snapshot, words: pd.DataFrame) -> pd.DataFrame:
    """Return how well each arm's vetoes and endorsements match each gold word list.

    Args:
        snapshot: The study's results.
        words: What `tabulate_words` returned for it.

    Returns:
        A row for each arm and list. `precision` is the share of the vetoes that fell on features
        which the gold standard removes, and `recall` is the share of the votes on those features
        that were vetoes. `endorsement_precision` and `endorsement_recall` are the same for
        endorsements and the features that it keeps. Each is NaN if there is nothing to take a
        share of, and the last two are NaN in an arm with two answers.
    """
    rows = []
    for arm_name, arm_words in words.groupby("arm", sort=False):
        arm = snapshot.settings.get_arm(arm_name)
        for gold in snapshot.settings.gold:
            list_name = gold.word_list
            if not list_name:
                continue
            features = arm_words["feature"]
            listed = snapshot.modality.find_listed(snapshot.lists[list_name], features.tolist())
            rows.append(_match_gold(arm, gold, arm_words, features.isin(listed)))
    return pd.DataFrame(rows, columns=_GoldMatchRow._fields)


def _match_gold(arm: Arm, gold: Gold, words: pd.DataFrame, is_listed: pd.Series) -> _GoldMatchRow:
    is_removed = is_listed if gold.remove else ~is_listed
    row = _GoldMatchRow(arm.name, gold.name, *_match_marks(words, "n_vetoes", is_removed))
    if not arm.can_endorse:
        return row
    precision, recall = _match_marks(words, "n_endorsements", ~is_removed)
    return row._replace(endorsement_precision=precision, endorsement_recall=recall)


def _match_marks(words: pd.DataFrame, column: str, deserves_mark: pd.Series) -> tuple[float, float]:
    """Return the precision and the recall of the marks that this column counts."""
    deserving = words[deserves_mark]
    n_matching = deserving[column].sum()
    precision = _divide(n_matching, words[column].sum())
    recall = _divide(n_matching, deserving["n_votes"].sum())
    return precision, recall


def _divide(part: int, whole: int) -> float:
    if whole == 0:
        return math.nan
    return part / whole
