"""What the crowd said about each word, and how far it agreed."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import measure_alpha
from crowdclean.core.values import Array
from crowdclean.core.votes import Mark

# Words are vetoed many at a time and few models tell two of them apart, so effects are shrunk.
_RIDGE_PENALTY = 5.0


class _WordRow(NamedTuple):
    arm: str
    feature: str
    n_votes: int
    n_vetoes: int
    veto_rate: float
    effect: float


class _AgreementRow(NamedTuple):
    arm: str
    alpha: float
    n_vetoed: float
    n_by_half: int
    n_by_all: int


class _GoldMatchRow(NamedTuple):
    arm: str
    gold: str
    precision: float
    recall: float


def tabulate_words(snapshot: Snapshot) -> pd.DataFrame:
    """Return the votes in use on each feature: arm by arm, by most votes and then by name.

    `effect` estimates how much vetoing the feature changed accuracy on the main split. It is
    positive if the veto helped, and NaN if no trained model vetoed the feature. The table is
    empty if the study's answers do not change its models.
    """
    rows = []
    if snapshot.task_kind.retrains:
        for arm in snapshot.settings.arm:
            rows += _list_word_rows(snapshot, arm.name)
    return pd.DataFrame(rows, columns=_WordRow._fields)


def _list_word_rows(snapshot: Snapshot, arm: str) -> list[_WordRow]:
    votes = snapshot.list_used_votes(arm)
    vote_counts = Counter(vote.feature for vote in votes)
    veto_counts = Counter(vote.feature for vote in votes if vote.mark == Mark.VETO)
    effects = _estimate_effects(snapshot, arm)

    rows = []
    for feature, n_votes in vote_counts.items():
        n_vetoes = veto_counts[feature]
        effect = effects.get(feature, math.nan)
        rows.append(_WordRow(arm, feature, n_votes, n_vetoes, n_vetoes / n_votes, effect))
    return sorted(rows, key=lambda row: (-row.n_votes, row.feature))


def _estimate_effects(snapshot: Snapshot, arm: str) -> dict[str, float]:
    """Regress each model's gain in accuracy over its parent on the words that it newly vetoed."""
    new_vetoes = []
    gains = []
    rounds = []
    for model in snapshot.scored:
        if model.arm != arm or model.parent_id is None:
            continue
        vetoed = set(snapshot.decisions[model.id].vetoed)
        inherited = snapshot.decisions[model.parent_id].vetoed
        new_vetoes.append(sorted(vetoed.difference(inherited)))
        gains.append(_get_accuracy(snapshot, model.id) - _get_accuracy(snapshot, model.parent_id))
        rounds.append(model.round)
    if not any(new_vetoes):
        return {}

    # Early rounds gain most, whichever words they veto. So gains are centred within each round,
    # and a word stands out only where the models of one round differ in it.
    round_means = pd.Series(gains).groupby(np.array(rounds)).transform("mean")
    centred_gains = np.array(gains) - round_means.to_numpy()
    return _fit_ridge(new_vetoes, centred_gains)


def _get_accuracy(snapshot: Snapshot, model_id: int) -> float:
    return snapshot.scores[model_id][snapshot.settings.main_split]["accuracy"]


def _fit_ridge(word_lists: list[list[str]], targets: Array) -> dict[str, float]:
    """Return each word's coefficient in a ridge regression of the targets on words' presence."""
    column_of: dict[str, int] = {}
    rows = []
    columns = []
    for row, words in enumerate(word_lists):
        for word in words:
            rows.append(row)
            columns.append(column_of.setdefault(word, len(column_of)))

    shape = (len(word_lists), len(column_of))
    presence = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), shape=shape)
    coefficients = lsqr(presence, targets, damp=np.sqrt(_RIDGE_PENALTY))[0]
    return dict(zip(column_of, coefficients.round(6), strict=True))


def tabulate_agreement(snapshot: Snapshot, words: pd.DataFrame) -> pd.DataFrame:
    """Return how far each arm's workers agree, and how far the models that they ended with do.

    Args:
        snapshot: The study's results.
        words: What `tabulate_words` returned for it.

    Returns:
        A row for each arm that has votes. `alpha` is Krippendorff's, over the votes. The rest is
        about the arm's last models: `n_vetoed` is the mean number of features that one vetoes,
        and `n_by_half` and `n_by_all` count the features that at least half, or all, of them veto.
    """
    rows = []
    for arm, arm_words in words.groupby("arm", sort=False):
        alpha = measure_alpha(arm_words["n_vetoes"].to_numpy(), arm_words["n_votes"].to_numpy())
        last_models = snapshot.list_last_models(arm)
        n_models = len(last_models)
        models_vetoing: Counter[str] = Counter()
        for model in last_models:
            models_vetoing.update(snapshot.decisions[model.id].vetoed)

        counts = np.array(list(models_vetoing.values()))
        row = _AgreementRow(
            arm=arm,
            alpha=alpha,
            n_vetoed=models_vetoing.total() / max(1, n_models),
            n_by_half=int(np.count_nonzero(counts >= n_models / 2)),
            n_by_all=int(np.count_nonzero(counts == n_models)),
        )
        rows.append(row)
    return pd.DataFrame(rows, columns=_AgreementRow._fields)


def tabulate_gold_match(snapshot: Snapshot, words: pd.DataFrame) -> pd.DataFrame:
    """Return how well each arm's vetoes match each gold standard that is a word list.

    Args:
        snapshot: The study's results.
        words: What `tabulate_words` returned for it.

    Returns:
        A row for each arm and list. `precision` is the share of the vetoes that fell on features
        which the gold standard removes, and `recall` is the share of the votes on those features
        that were vetoes. Either is NaN if there is nothing to take a share of.
    """
    rows = []
    for arm, arm_words in words.groupby("arm", sort=False):
        features = arm_words["feature"]
        for gold in snapshot.settings.gold:
            list_name = gold.keep or gold.remove
            if not list_name:
                continue
            listed = snapshot.modality.find_listed(snapshot.lists[list_name], features.tolist())
            is_listed = features.isin(listed)
            removed = arm_words[is_listed] if gold.remove else arm_words[~is_listed]

            n_matching = removed["n_vetoes"].sum()
            precision = _divide(n_matching, arm_words["n_vetoes"].sum())
            recall = _divide(n_matching, removed["n_votes"].sum())
            rows.append(_GoldMatchRow(arm, gold.name, precision, recall))
    return pd.DataFrame(rows, columns=_GoldMatchRow._fields)


def _divide(part: int, whole: int) -> float:
    if whole == 0:
        return math.nan
    return part / whole
