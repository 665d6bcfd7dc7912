"""The plain rule by which a simulated worker gets from the examples to a guess.

It uses what the arm shows of the examples, and the new documents themselves. It never asks the
model about a new document, and does not know its true class.
"""

from collections.abc import Sequence

import numpy as np

from crowdclean.core.documents import TEST
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.explainers.display import show_features
from crowdclean.explainers.explanation import Explanation
from crowdclean.modalities.learner import TrainedModel
from crowdclean.modalities.perturber import Perturber
from crowdclean.settings import Arm


def suggest_classes(
    model: TrainedModel, arm: Arm, examples: Sequence[Explanation], new_ids: Sequence[str]
) -> list[tuple[str, ...]]:
    """Return, for each new document, the classes that the examples point to most.

    The clues that were listed come first. Among the classes that they leave level, as they leave
    all without explanations, it is the answer for the most similar example. If the examples'
    answers are hidden, nothing points to any class.
    """
    classes = model.learner.classes
    if "prediction" in arm.hidden or not examples:
        return [classes] * len(new_ids)
    new = _read(model, TEST, new_ids)
    studied = _read(model, arm.show, [example.document_id for example in examples])

    points = np.zeros((len(new), len(classes)))
    likeness = np.zeros_like(points)
    for example, to_example in zip(examples, _measure_likeness(studied, new), strict=True):
        answer = classes.index(example.label)
        likeness[:, answer] = np.maximum(likeness[:, answer], to_example)
        for feature, clue_points in _score_clues(model, arm, example).items():
            statements = example.conditions.get(feature) or [Predicate(feature, "contains")]
            holds = new.match_predicates(statements).all(axis=1)
            points[holds, answer] += clue_points

    likeness[points < points.max(axis=1, keepdims=True)] = -1
    is_best = likeness == likeness.max(axis=1, keepdims=True)
    return [tuple(classes[column] for column in np.flatnonzero(row)) for row in is_best]


def _score_clues(model: TrainedModel, arm: Arm, example: Explanation) -> dict[str, int]:
    """Return each clue's points for the example's answer: its shown strength, or else 1."""
    learner = model.learner
    points = {}
    for feature, shown in show_features(example, learner.classes, learner.settings.wording).items():
        strength = shown.strength or 1
        if "strengths" in arm.hidden:
            strength = 1
        points[feature] = strength * int(np.sign(shown.weight))
    return points


def _measure_likeness(studied: Perturber, new: Perturber) -> Array:
    """Return the share of simple statements that two documents have in common: studied by new.

    A statement is that a word or a concept is there, or that a cell lies in some range.
    """
    statements = [found for found in studied.propose_predicates() if found.op != "lacks"]
    of_studied = studied.match_predicates(statements).astype(int)
    of_new = new.match_predicates(statements).astype(int)
    n_both = of_studied @ of_new.T
    n_either = of_studied.sum(axis=1, keepdims=True) + of_new.sum(axis=1) - n_both
    return np.asarray(n_both / np.maximum(n_either, 1))


def _read(model: TrainedModel, split: str, ids: Sequence[str]) -> Perturber:
    rows = list(map(model.learner.splits[split].ids.index, ids))
    return model.learner.make_perturber(model, split, np.array(rows))
