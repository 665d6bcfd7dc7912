"""What the crowd said about each word, and how far it agreed."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import measure_alpha
from crowdclean.core.votes import Mark

_RIDGE = 5.0  # Few models tell two words apart, so effects are shrunk.


def tabulate_words(snapshot: Snapshot) -> pd.DataFrame:
    rows = []
    for arm in snapshot.settings.arm if snapshot.task_kind.retrains else ():
        votes = snapshot.list_used_votes(arm.name)
        effects = _estimate_effects(snapshot, arm.name)
        shown = Counter(vote.feature for vote in votes)
        vetoed = Counter(vote.feature for vote in votes if vote.mark == Mark.VETO)
        for feature, n_votes in sorted(shown.items(), key=lambda item: (-item[1], item[0])):
            rows.append(
                (
                    arm.name,
                    feature,
                    n_votes,
                    vetoed[feature],
                    vetoed[feature] / n_votes,
                    effects.get(feature, np.nan),
                )
            )
    return pd.DataFrame(
        rows, columns=["arm", "feature", "n_votes", "n_vetoes", "veto_rate", "effect"]
    )


def _estimate_effects(snapshot: Snapshot, arm: str) -> dict[str, float]:
    """A ridge regression of each model's change in accuracy from its parent on the words that it newly vetoed.

    Changes are centred within each round, so a word stands out only where models of one round differ in it.
    """
    children = [model for model in snapshot.scored if model.arm == arm and model.parent_id]
    if not children:
        return {}
    accuracy = {
        key: scores[snapshot.settings.main_split]["accuracy"]
        for key, scores in snapshot.scores.items()
    }
    vetoed = {
        key: set(snapshot.decisions[key].vetoed)
        for key in {key for m in children for key in (m.id, m.parent_id or 0)}
    }
    new = [sorted(vetoed[model.id] - vetoed[model.parent_id or 0]) for model in children]
    columns, words = pd.factorize(np.array([word for each in new for word in each], dtype=object))
    changes = pd.Series([accuracy[model.id] - accuracy[model.parent_id or 0] for model in children])
    changes -= changes.groupby([model.round for model in children]).transform("mean")
    rows = np.repeat(np.arange(len(new)), [len(each) for each in new])
    design = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), shape=(len(new), len(words)))
    effects = lsqr(design, changes.to_numpy(), damp=np.sqrt(_RIDGE))[0] if len(words) else []
    return dict(zip(words, np.round(effects, 6), strict=True))


def tabulate_agreement(snapshot: Snapshot, words: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for arm, table in words.groupby("arm", sort=False):
        last = snapshot.list_last_models(arm)
        paths = Counter(word for model in last for word in snapshot.decisions[model.id].vetoed)
        alpha = measure_alpha(table["n_vetoes"].to_numpy(), table["n_votes"].to_numpy())
        by_half, by_all = (
            sum(n >= share * len(last) for n in paths.values()) for share in (0.5, 1)
        )
        rows.append((arm, alpha, paths.total() / max(1, len(last)), by_half, by_all))
    return pd.DataFrame(rows, columns=["arm", "alpha", "n_vetoed", "n_by_half", "n_by_all"])


def tabulate_gold_match(snapshot: Snapshot, words: pd.DataFrame) -> pd.DataFrame:
    """How well the vetoes cast match each gold word list, among the words that were shown."""
    rows = []
    for arm, table in words.groupby("arm", sort=False):
        for gold in snapshot.settings.gold:
            if path := gold.keep or gold.remove:
                listed = snapshot.modality.find_listed(
                    snapshot.lists[path], table["feature"].tolist()
                )
                unwanted = table[table["feature"].isin(listed) == bool(gold.remove)]
                totals = (table["n_vetoes"].sum(), unwanted["n_votes"].sum())
                rows.append(
                    (
                        arm,
                        gold.name,
                        *(unwanted["n_vetoes"].sum() / n if n else np.nan for n in totals),
                    )
                )
    return pd.DataFrame(rows, columns=["arm", "gold", "precision", "recall"])
