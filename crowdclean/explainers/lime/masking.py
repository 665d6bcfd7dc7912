"""LIME for features that can be dropped, such as words."""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.building import make_empty_explanation, make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime.asking import Summary, ask_about_copies
from crowdclean.explainers.lime.checking import Draft, keep_moving_features
from crowdclean.explainers.lime.masks import choose_masks
from crowdclean.explainers.lime.selection import select_switches
from crowdclean.explainers.lime.shortlisting import (
    assign_switches,
    count_candidate_switches,
    shortlist,
)
from crowdclean.explainers.options import Options
from crowdclean.modalities.masking_perturber import MaskingPerturber


def explain(perturber: MaskingPerturber, options: Options) -> list[Explanation]:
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

    drafts = []
    for summary in ask_about_copies(perturber, switches, masks):
        drafts.append(_make_draft(perturber, summary, candidates[summary.row], options))
    for row, features, fit in keep_moving_features(perturber, drafts):
        weights, fidelity = fit.solve()
        explanations[row] = make_explanation(
            perturber, row, features, weights, options.words, fidelity=fidelity
        )
    return [explanations[row] for row in range(len(perturber))]


def _find_candidates(
    perturber: MaskingPerturber, lengths: list[int], n_switches: int, options: Options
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


def _make_draft(
    perturber: MaskingPerturber, summary: Summary, candidates: Array, options: Options
) -> Draft:
    row, surrogate, moments, sum_of_squares = summary
    chosen = select_switches(surrogate, moments, len(candidates), options)
    features = perturber.list_features(row)[candidates[chosen]]
    return Draft(row, features, surrogate.fit(chosen, moments, sum_of_squares))
