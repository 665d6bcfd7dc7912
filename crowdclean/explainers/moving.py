"""Finding out whether a feature moves the model at all. One that does not is no reason."""

from collections.abc import Collection

import numpy as np

from crowdclean.core.values import Array
from crowdclean.modalities.perturber import KEPT, Changes, Perturber

# A smaller relative change may be rounding, which differs from one batch to the next.
_LEAST_MOVE = 1e-6
# A feature is tried in one document, then in four more and so on, until it moves the model.
_TRIES = (slice(0, 1), slice(1, 5), slice(5, 40))


def differ(probabilities: Array, others: Array) -> Array:
    """Return whether each probability differs from its counterpart by more than rounding."""
    return np.asarray(np.abs(probabilities - others) > _LEAST_MOVE * others)


def find_moving(perturber: Perturber, rows: Array, features: Array) -> Array:
    """Return, for pairs of a document and its feature, whether changing that alone moves the model.

    Most features do so at the first try, so only the others are tried with many stand-ins.
    """
    moves = _try_stand_ins(perturber, rows, features, perturber.choose_contrasts(rows, features))
    unproven = np.flatnonzero(~moves)
    if perturber.n_stand_ins == 1 or len(unproven) == 0:
        return moves

    stand_ins = []
    for pair in unproven:
        stand_ins.append(perturber.list_stand_ins(rows[pair], features[pair], thorough=True))
    pairs = np.repeat(unproven, list(map(len, stand_ins)))
    has_moved = _try_stand_ins(perturber, rows[pairs], features[pairs], np.concatenate(stand_ins))
    moves[pairs[has_moved]] = True
    return moves


def find_backups(perturber: Perturber, row: int, supporting: Array) -> Array:
    """Return whether each feature helps a document's class once other features have been changed.

    The others are the first of these features, then the first two and so on, and at last all that
    the document has.
    """
    features = np.concatenate([supporting, np.setdiff1d(perturber.list_features(row), supporting)])
    contrasts = perturber.choose_contrasts(np.full(len(features), row), features)
    n_changed = np.array([*range(1, len(supporting) + 1), len(features)])
    settings = np.where(np.arange(len(features)) < n_changed[:, None], contrasts, KEPT)

    # Each setting is tried with each feature kept, and with it changed.
    stand_ins = np.tile(settings, (2, len(supporting), 1, 1))
    each = np.arange(len(supporting))
    stand_ins[0, each, :, each] = KEPT
    stand_ins[1, each, :, each] = contrasts[each, None]
    copies = stand_ins.reshape(-1, len(features))
    changes = Changes(np.full(len(copies), row), np.broadcast_to(features, copies.shape), copies)
    probabilities = perturber.answer_changes(changes).probabilities[:, perturber.labels[row]]
    kept, changed = probabilities.reshape(stand_ins.shape[:-1])
    return np.asarray(((kept > changed) & differ(changed, kept)).any(axis=1))


def find_ignored(perturber: Perturber, names: Collection[str], order: Array) -> set[str]:
    """Return the named features that move the model in none of the first 40 documents with them.

    Args:
        perturber: The documents and their model.
        names: The features to try.
        order: The documents, in the order in which to try them.
    """
    if perturber.heeds_every_feature:
        return set()
    unproven = [feature for feature, name in enumerate(perturber.names) if name in names]
    by_feature = perturber.present[order].tocsc()
    for tries in _TRIES:
        pairs = []
        for feature in unproven:
            start, end = by_feature.indptr[feature : feature + 2]
            pairs += [(row, feature) for row in order[by_feature.indices[start:end][tries]]]
        rows, features = np.array(sorted(pairs), dtype=int).reshape(-1, 2).T
        contrasts = perturber.choose_contrasts(rows, features)
        moving = features[_try_stand_ins(perturber, rows, features, contrasts)]
        unproven = np.setdiff1d(unproven, moving).tolist()
    return {perturber.names[feature] for feature in unproven}


def _try_stand_ins(perturber: Perturber, rows: Array, features: Array, stand_ins: Array) -> Array:
    if len(rows) == 0:
        return np.zeros(0, dtype=bool)
    answers = perturber.answer_changes(Changes(rows, features[:, None], stand_ins[:, None]))
    return np.asarray(differ(answers.probabilities, perturber.probabilities[rows]).any(axis=1))
