"""The "what if" view (Martens and Provost 2014): remove the strongest feature until the prediction flips."""

import numpy as np

from crowdclean.explainers.explanation import Explanation, Options, make_explanation
from crowdclean.explainers.lime import shortlist
from crowdclean.explainers.masks import MOST_SWITCHES
from crowdclean.records import Array
from crowdclean.subjects import Subject, TableSubject


def explain(subject: Subject, options: Options) -> list[Explanation]:
    """A feature's weight is the probability that the predicted class lost when that feature went."""
    rows = range(len(subject))
    if isinstance(subject, TableSubject):
        candidates = dict.fromkeys(rows, np.arange(len(subject.names)))
    else:
        candidates = shortlist(subject, rows, MOST_SWITCHES, options)
    return [_explain_one(subject, row, candidates[row], options.words) for row in rows]


def _explain_one(subject: Subject, row: int, candidates: Array, k: int | None) -> Explanation:
    features, label = subject.list_features(row), subject.labels[row]
    switches = np.full(len(features), len(candidates))  # The last switch is always on.
    switches[candidates] = np.arange(len(candidates))
    on = np.ones(len(candidates) + 1, dtype=np.float32)
    now = subject.probabilities[row]
    removed, losses = list[int](), list[float]()
    while now.argmax() == label and len(removed) < min(k or len(candidates), len(candidates)):
        left = np.flatnonzero(on[:-1])
        masks = np.tile(on[:, None], len(left))
        masks[left, np.arange(len(left))] = 0
        answers = subject.probe(row, switches, masks)
        # The other classes' sum still tells copies apart when the predicted class rounds to 1.
        others = np.delete(answers, label, axis=1).sum(axis=1) - np.delete(now, label).sum()
        if others[best := others.argmax()] <= 0:
            break
        on[left[best]], now = 0, answers[best]
        removed.append(features[candidates[left[best]]])
        losses.append(max(others[best], 1e-30))
    return make_explanation(
        subject, row, np.array(removed, int), np.array(losses), k, flipped=bool(now.argmax() != label)
    )
