"""Ranking the features that drive a model's predictions on its training documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crowdclean.core.documents import TRAIN
from crowdclean.core.predicates import Predicate
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.importance import rank_by_importance
from crowdclean.explainers.ranked_feature import RankedFeature
from crowdclean.explainers.study_documents import explain_training_sample
from crowdclean.modalities.learner import TrainedModel
from crowdclean.modalities.resampling_perturber import ResamplingPerturber

MOST_RANKED = 1000

_N_WORDS = 20  # Of each explanation.
_N_DOCUMENTS = 1000  # For a model that is explained without being asked about each copy.
_N_SLOW_DOCUMENTS = 60


class _Direction(NamedTuple):
    """The last three fields of a `RankedFeature`."""

    label: str
    is_against: bool
    conditions: tuple[Predicate, ...]


def rank_on_training(model: TrainedModel) -> tuple[RankedFeature, ...]:
    """Return the features that the model leans on most, strongest first.

    Models of one kind are explained on the same documents, so their rankings can be compared.
    """
    if model.is_empty:
        return ()
    explanations = explain_training_sample(model, _choose_sample_size(model), _N_WORDS)
    return rank_explained(explanations, model.learner.classes)


def rank_explained(
    explanations: Sequence[Explanation], classes: Sequence[str]
) -> tuple[RankedFeature, ...]:
    """Return the most important features of these explanations, each with its direction."""
    totals = _total_by_direction(explanations, classes)
    ranked = []
    for feature, importance in list(rank_by_importance(explanations).items())[:MOST_RANKED]:
        direction = _choose_direction(totals[feature])
        ranked.append(RankedFeature(feature, round(importance, 6), *direction))
    return tuple(ranked)


def _choose_sample_size(model: TrainedModel) -> int:
    """A linear model has a closed form, and a table's rows all share the same copies."""
    perturber = model.learner.make_perturber(model, TRAIN, model.learner.sample_rows(TRAIN, 1))
    has_shortcut = perturber.heeds_every_feature or isinstance(perturber, ResamplingPerturber)
    if has_shortcut and not perturber.copies_are_costly:
        return _N_DOCUMENTS
    return _N_SLOW_DOCUMENTS


def _total_by_direction(
    explanations: Iterable[Explanation], classes: Sequence[str]
) -> dict[str, dict[_Direction, float]]:
    """Return, for each feature, the sum of its absolute weights in each direction."""
    totals: dict[str, dict[_Direction, float]] = defaultdict(lambda: defaultdict(float))
    for explanation in explanations:
        for feature, weight in explanation.weights.items():
            label = explanation.label
            is_against = weight < 0
            if is_against and len(classes) == 2:
                label = classes[1 - classes.index(label)]
                is_against = False
            conditions = explanation.conditions.get(feature, ())
            totals[feature][_Direction(label, is_against, conditions)] += abs(weight)
    return totals


def _choose_direction(totals: dict[_Direction, float]) -> _Direction:
    """Return the strongest, but one for a class before any against. In a tie, the first class."""
    return min(totals, key=lambda found: (found.is_against, -totals[found], found.label))
