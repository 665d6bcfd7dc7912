"""The "what if" view (Martens and Provost 2014): remove the strongest feature until the prediction flips."""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime import shortlist_features
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """A feature's weight is the probability that the predicted class lost when that feature went."""
    rows = range(len(perturber))
    candidates = shortlist_features(perturber, options)
    return [_explain_one(perturber, row, candidates[row], options.words) for row in rows]


def _explain_one(perturber: Perturber, row: int, candidates: Array, k: int | None) -> Explanation:
    features, label = perturber.list_features(row), perturber.labels[row]
    switches = np.full(len(features), len(candidates))  # The last switch is always on.
    switches[candidates] = np.arange(len(candidates))
    on = np.ones(len(candidates) + 1, dtype=np.float32)
    now = perturber.probabilities[row]
    removed, losses = list[int](), list[float]()
    while now.argmax() == label and len(removed) < min(k or len(candidates), len(candidates)):
        left = np.flatnonzero(on[:-1])
        masks = np.tile(on[:, None], len(left))
        masks[left, np.arange(len(left))] = 0
        answers = perturber.probe(row, switches, masks)
        # The other classes' sum still tells copies apart when the predicted class rounds to 1.
        others = np.delete(answers, label, axis=1).sum(axis=1) - np.delete(now, label).sum()
        if others[best := others.argmax()] <= 0:
            break
        on[left[best]], now = 0, answers[best]
        removed.append(features[candidates[left[best]]])
        losses.append(max(others[best], 1e-30))
    return make_explanation(
        perturber,
        row,
        np.array(removed, int),
        np.array(losses),
        k,
        flipped=bool(now.argmax() != label),
    )
