"""Explanations that say what would have to go for the prediction to change.

Following Martens and Provost (2014), the feature whose removal hurts the predicted class most is
removed, again and again, until the prediction flips.
"""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime import shortlist_features
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber

# A smaller weight could round to zero, and its feature would drop out of the explanation.
_MIN_WEIGHT = 1e-30


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return, for each document, features whose removal changes its prediction.

    A feature's weight is the probability that the predicted class lost when that feature went.
    The search also ends at `options.words` features, or when no removal lowers that probability;
    the explanation's `flipped` is then False. In a long text, only shortlisted words are tried.
    """
    candidates = shortlist_features(perturber, options)
    rows = range(len(perturber))
    return [_explain_row(perturber, row, candidates[row], options.words) for row in rows]


def _explain_row(
    perturber: Perturber, row: int, candidates: Array, max_features: int | None
) -> Explanation:
    features = perturber.list_features(row)
    label = perturber.labels[row]
    switches = _assign_switches(len(features), candidates)
    max_removals = min(max_features or len(candidates), len(candidates))

    mask = np.ones(len(candidates) + 1, dtype=np.float32)
    probabilities = perturber.probabilities[row]
    removed: list[int] = []
    weights = []
    while probabilities.argmax() == label and len(removed) < max_removals:
        remaining = np.flatnonzero(mask[:-1])
        outcomes = perturber.predict_copies(row, switches, _turn_off_in_turn(mask, remaining))
        losses = _measure_losses(probabilities, outcomes, label)
        best = losses.argmax()
        if losses[best] <= 0:
            break
        mask[remaining[best]] = 0
        probabilities = outcomes[best]
        removed.append(remaining[best])
        weights.append(max(losses[best], _MIN_WEIGHT))

    removed_features = features[candidates[removed]]
    flipped = bool(probabilities.argmax() != label)
    return make_explanation(
        perturber, row, removed_features, np.array(weights), max_features, flipped=flipped
    )


def _assign_switches(n_features: int, candidates: Array) -> Array:
    """Return each feature's switch. All but the candidates share the last one, which stays on."""
    switches = np.full(n_features, len(candidates))
    switches[candidates] = np.arange(len(candidates))
    return switches


def _turn_off_in_turn(mask: Array, switches: Array) -> Array:
    """Return a copy of the mask for each of these switches, with it off: switches by copies."""
    masks = np.tile(mask[:, None], len(switches))
    masks[switches, np.arange(len(switches))] = 0
    return masks


def _measure_losses(before: Array, outcomes: Array, label: int) -> Array:
    """Return the probability that the class has lost in each outcome.

    It is measured as the other classes' gain, which still tells the outcomes apart when the
    class's own probability rounds to 1 in all of them.
    """
    others_before = np.delete(before, label).sum()
    others_after = np.delete(outcomes, label, axis=1).sum(axis=1)
    return np.asarray(others_after - others_before)
