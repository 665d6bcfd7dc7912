"""Explanations that say what would have to be different for the prediction to change.

Following Martens and Provost (2014), the change that hurts the predicted class most is made, again
and again, until the prediction flips. A word is removed, and a column takes another of its values
in the training rows. `flipping.py` has the search.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from crowdclean.core.seeds import make_rng
from crowdclean.explainers.building import make_empty_explanation, make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.flipping import FlipSearch, Outcome
from crowdclean.explainers.lime import shortlist_features
from crowdclean.explainers.lime.masks import MAX_SWITCHES
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.resampling_perturber import ResamplingPerturber

# A smaller weight could round to zero, and its feature would drop out of the explanation.
_MIN_WEIGHT = 1e-30
_MOST_RIVALS = 3
_MOST_GUESSED_WORDS = 30
_MOST_GUESSES = 3


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return, for each document, changes that together flip its prediction, and no needless one.

    A feature's weight is the probability that the predicted class regains if its change alone is
    undone. If no flip is found within `options.words` features, `flipped` is False and the changes
    only make the model less sure. In a long text, only shortlisted words are tried.
    """
    shortlists = shortlist_features(perturber, range(len(perturber)), MAX_SWITCHES, options)
    explanations = []
    for row, candidates in shortlists.items():
        if len(candidates) == 0:
            explanations.append(make_empty_explanation(perturber, row, flipped=False))
        else:
            outcome = _find_flip(FlipSearch(perturber, row, candidates), options)
            explanations.append(_explain_row(perturber, row, outcome))
    return explanations


def _find_flip(search: FlipSearch, options: Options) -> Outcome:
    """Return the first outcome that flips within the limit or, failing that, the plain search's."""
    max_changes = options.words or len(search.candidates)
    plain = search.settle(search.descend(search.rivals, max_changes, thorough=False))
    if plain.label != search.label:
        return plain
    is_stuck = len(plain.features) != options.words
    for outcome in _search_harder(search, max_changes, options, is_stuck=is_stuck):
        if outcome.label != search.label and len(outcome.features) <= max_changes:
            return outcome
    return plain


def _search_harder(
    search: FlipSearch, max_changes: int, options: Options, *, is_stuck: bool
) -> Iterator[Outcome]:
    """Yield the outcomes of unusual values, of helping one rival alone, and of random changes."""
    perturber, row = search.perturber, search.row
    has_choice = perturber.n_stand_ins > 1
    if has_choice:
        yield search.settle(search.descend(search.rivals, max_changes, thorough=True))
    if len(search.rivals) > 1:
        for rival in search.rivals[:_MOST_RIVALS]:
            yield search.settle(search.descend(np.array([rival]), max_changes, thorough=True))
    if is_stuck or has_choice:
        fewer = shortlist_features(perturber, [row], _MOST_GUESSED_WORDS, options)[row]
        narrower = FlipSearch(perturber, row, fewer)
        guesses = narrower.guess(make_rng(options.seed, "guesses"))
        yield from map(narrower.settle, guesses[:_MOST_GUESSES])


def _explain_row(perturber: Perturber, row: int, outcome: Outcome) -> Explanation:
    weights = np.maximum(outcome.weights, _MIN_WEIGHT)
    explanation = make_explanation(perturber, row, outcome.features, weights, None, flipped=False)
    if outcome.label != perturber.labels[row]:
        label_after = perturber.classes[outcome.label]
        explanation = replace(explanation, flipped=True, label_after=label_after)
    if isinstance(perturber, ResamplingPerturber):
        return _add_values(explanation, perturber, row, outcome)
    return explanation


def _add_values(
    explanation: Explanation, perturber: ResamplingPerturber, row: int, outcome: Outcome
) -> Explanation:
    """Return the explanation with each column's exact value, and the one that it takes instead."""
    conditions = {}
    changes = {}
    for feature, stand_in in zip(outcome.features, outcome.stand_ins, strict=True):
        name = perturber.names[feature]
        conditions[name] = perturber.describe_exactly(row, feature)
        changes[name] = perturber.get_stand_in(feature, stand_in)
    return replace(explanation, conditions=conditions, changes=changes)
