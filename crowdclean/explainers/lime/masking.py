"""LIME for features that can be dropped, such as words."""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.building import make_empty_explanation, make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime.asking import Summary, ask_about_copies
from crowdclean.explainers.lime.masks import choose_masks
from crowdclean.explainers.lime.selection import select_switches
from crowdclean.explainers.lime.shortlisting import (
    assign_switches,
    count_candidate_switches,
    shortlist,
)
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    """Return a LIME explanation of each document, from copies with some of its words dropped.

    A document without any word that the model knows gets an explanation without features.
    """
    masks = choose_masks(options, options.lime.samples)
    lengths = [len(perturber.list_features(row)) for row in range(len(perturber))]
    candidates = _find_candidates(perturber, lengths, masks.n_switches, options)

    explanations = {}
    switches = {}
    for row, n_words in enumerate(lengths):
        if n_words == 0:
            explanations[row] = make_empty_explanation(perturber, row, fidelity=1.0)
        else:
            own_switches = np.arange(len(candidates[row]))
            switches[row] = assign_switches(
                n_words, candidates[row], own_switches, masks.n_switches
            )

    for summary in ask_about_copies(perturber, switches, masks):
        row = summary.row
        explanations[row] = _explain_row(perturber, summary, candidates[row], options)
    return [explanations[row] for row in range(len(perturber))]


def _find_candidates(
    perturber: Perturber, lengths: list[int], n_switches: int, options: Options
) -> dict[int, Array]:
    """Return the words of each row that get a switch of their own: all, or else a shortlist."""
    candidates: dict[int, Array] = {}
    long_rows = []
    for row, n_words in enumerate(lengths):
        if n_words > n_switches:
            long_rows.append(row)
        else:
            candidates[row] = np.arange(n_words)
    n_wanted = count_candidate_switches(n_switches)
    return candidates | shortlist(perturber, long_rows, n_wanted, options)


def _explain_row(
    perturber: Perturber, summary: Summary, candidates: Array, options: Options
) -> Explanation:
    row, surrogate, moments, sum_of_squares = summary
    chosen = select_switches(surrogate, moments, len(candidates), options)
    weights, fidelity = surrogate.fit(chosen, moments, sum_of_squares)
    features = perturber.list_features(row)[candidates[chosen]]
    return make_explanation(perturber, row, features, weights, options.words, fidelity=fidelity)
