"""How much vetoing each word changed accuracy, estimated from how an arm's models differ."""

import numpy as np
import pandas as pd
from scipy.sparse.linalg import lsqr
from sklearn.feature_extraction import DictVectorizer

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions

# Words are vetoed many at a time and few models tell two of them apart, so effects are shrunk.
_RIDGE_PENALTY = 5.0


def estimate_effects(snapshot: Snapshot, arm: str) -> dict[str, float]:
    """Return the change in accuracy on the main split that went with vetoing each word.

    Each model's gain over its parent is regressed on how their vetoes differ. So a gain that
    follows the undoing of a veto counts against that veto. A word that no model vetoed is left out.
    """
    changes = []
    gains = []
    rounds = []
    for model in snapshot.scored:
        if model.arm != arm or model.parent_id is None:
            continue
        inherited = snapshot.decisions[model.parent_id]
        changes.append(_compare_vetoes(inherited, snapshot.decisions[model.id]))
        gains.append(_get_accuracy(snapshot, model.id) - _get_accuracy(snapshot, model.parent_id))
        rounds.append(model.round)
    if not any(changes):
        return {}

    # Early rounds gain most, whichever words they veto. So gains are centred within each round,
    # and a word stands out only where the models of one round differ in it.
    round_means = pd.Series(gains).groupby(np.array(rounds)).transform("mean")
    centred_gains = np.array(gains) - round_means.to_numpy()
    return _fit_ridge(changes, centred_gains)


def _compare_vetoes(before: Decisions, after: Decisions) -> dict[str, float]:
    """Return 1 for each word that is newly vetoed, and -1 for each whose veto is undone."""
    new = sorted(set(after.vetoed).difference(before.vetoed))
    undone = sorted(set(before.vetoed).difference(after.vetoed))
    return dict.fromkeys(new, 1.0) | dict.fromkeys(undone, -1.0)


def _get_accuracy(snapshot: Snapshot, model_id: int) -> float:
    return snapshot.scores[model_id][snapshot.settings.main_split]["accuracy"]


def _fit_ridge(changes: list[dict[str, float]], targets: Array) -> dict[str, float]:
    """Return each word's coefficient in a ridge regression of the targets on the changes."""
    vectoriser = DictVectorizer(sort=False)
    matrix = vectoriser.fit_transform(changes)
    coefficients = lsqr(matrix, targets, damp=np.sqrt(_RIDGE_PENALTY))[0]
    return dict(zip(vectoriser.feature_names_, coefficients.round(6), strict=True))
