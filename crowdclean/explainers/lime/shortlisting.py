"""Narrowing down a text that has more words than there are switches.

The words that may still enter the explanation are the candidates; at first all words are. They
are dealt into groups, each group shares one switch, and a small run of LIME finds the strongest
groups. The words of those groups remain candidates and are dealt again, until few enough are left.

The other words are still dropped at random, so that the copies look like those of plain LIME.
They share the last eighth of the switches.
"""

from collections.abc import Sequence

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.lime.asking import ask_about_copies
from crowdclean.explainers.lime.masks import choose_masks
from crowdclean.explainers.options import Options
from crowdclean.modalities.masking_perturber import MaskingPerturber

_COPIES_DIVISOR = 4  # A pass takes a quarter as many copies as the explanation itself.
_CANDIDATES_DIVISOR = 4  # A pass keeps at least a quarter of the candidates.


def shortlist(
    perturber: MaskingPerturber, rows: Sequence[int], n_wanted: int, options: Options
) -> dict[int, Array]:
    """Return, for each of these rows, at most `n_wanted` words that should include its strongest.

    The words are given as rising positions in `perturber.list_features(row)`.
    """
    candidates = {row: np.arange(len(perturber.list_features(row))) for row in rows}
    while True:
        too_many = {row: words for row, words in candidates.items() if len(words) > n_wanted}
        if not too_many:
            return candidates
        candidates.update(_narrow_down(perturber, too_many, n_wanted, options))


def count_candidate_switches(n_switches: int) -> int:
    """Return how many of the switches are for the candidates of a long text."""
    return n_switches * 7 // 8


def assign_switches(
    n_words: int, candidates: Array, candidate_switches: Array, n_switches: int
) -> Array:
    """Return a switch for each word: the given one for a candidate, and a shared one otherwise."""
    if len(candidates) == n_words:
        return candidate_switches
    first_shared = count_candidate_switches(n_switches)
    n_shared = n_switches - first_shared
    switches = first_shared + np.arange(n_words) % n_shared
    switches[candidates] = candidate_switches
    return switches


def _narrow_down(
    perturber: MaskingPerturber, candidates: dict[int, Array], n_wanted: int, options: Options
) -> dict[int, Array]:
    """Return the candidates of each row that survive one pass. In a tie, the earlier word does."""
    masks = choose_masks(options, options.lime.samples // _COPIES_DIVISOR)
    n_groups = count_candidate_switches(masks.n_switches)
    groups = {}
    switches = {}
    for row, words in candidates.items():
        n_words = len(perturber.list_features(row))
        groups[row] = np.arange(len(words)) % n_groups
        switches[row] = assign_switches(n_words, words, groups[row], masks.n_switches)

    survivors = {}
    for row, surrogate, moments, _ in ask_about_copies(perturber, switches, masks):
        group_strengths = np.abs(surrogate.solve(moments))
        word_strengths = group_strengths[groups[row]]
        strongest_first = candidates[row][np.argsort(-word_strengths, kind="stable")]
        n_kept = max(n_wanted, len(strongest_first) // _CANDIDATES_DIVISOR)
        survivors[row] = np.sort(strongest_first[:n_kept])
    return survivors
