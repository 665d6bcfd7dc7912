"""Leaving out of an explanation the features that do not move the model for its document.

A fit gives every feature some weight: by chance, or because the feature matters in copies that are
far from the document. So each chosen feature is changed in the document itself, and stays only if
the model's probabilities then change.

The exception is reasons that back each other up, as when either of two words is enough. Changing
one alone then does nothing. If that holds even for the strongest supporting feature, a supporting
feature also stays if the predicted class loses by it once others have been changed.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.lime.surrogate import Fit
from crowdclean.explainers.moving import find_backups, find_moving
from crowdclean.modalities.perturber import Perturber


class Draft(NamedTuple):
    """The features that were chosen for the document at `row`, and the fit on them."""

    row: int
    features: Array
    fit: Fit


def keep_moving_features(perturber: Perturber, drafts: list[Draft]) -> list[Draft]:
    """Return the drafts with only the features that move the model."""
    if not drafts or perturber.heeds_every_feature:
        return drafts
    lengths = [len(draft.features) for draft in drafts]
    rows = np.repeat([draft.row for draft in drafts], lengths)
    features = np.concatenate([draft.features for draft in drafts])
    moves = np.split(find_moving(perturber, rows, features), np.cumsum(lengths)[:-1])
    return list(map(partial(_restrict, perturber), drafts, moves))


def _restrict(perturber: Perturber, draft: Draft, moves: Array) -> Draft:
    if moves.all():
        return draft
    weights, _ = draft.fit.solve()
    supporting = np.argsort(-weights)[: np.count_nonzero(weights > 0)]
    is_kept = moves.copy()
    if len(supporting) and not moves[supporting[0]]:
        is_kept[supporting] |= find_backups(perturber, draft.row, draft.features[supporting])
    return Draft(draft.row, draft.features[is_kept], draft.fit.restrict(is_kept))
