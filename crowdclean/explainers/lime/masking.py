"""LIME for features that can be dropped, such as words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime.masks import MOST_SWITCHES, SHORT, Masks, draw_masks
from crowdclean.explainers.lime.surrogate import Surrogate
from crowdclean.explainers.options import Options
from crowdclean.modalities.perturber import Perturber

_BATCH_ANSWERS = 250_000


def explain(perturber: Perturber, options: Options) -> list[Explanation]:
    masks, k = _draw(options, options.lime.samples), options.words
    n_own = _count_unshared(masks.n_switches)
    sizes = np.diff(perturber.present.indptr)
    candidates = {row: np.arange(size) for row, size in enumerate(sizes.tolist())}
    candidates |= shortlist(
        perturber, np.flatnonzero(sizes > masks.n_switches).tolist(), n_own, options
    )
    switches = {
        row: _wire(sizes[row], own, np.arange(len(own)), masks.n_switches)
        for row, own in candidates.items()
        if len(own)
    }
    explanations = {
        row: make_explanation(perturber, row, np.array([], int), np.array([]), k, fidelity=1.0)
        for row in np.flatnonzero(sizes == 0).tolist()
    }
    for row, surrogate, moments, squares in _question(perturber, switches, masks):
        chosen, weights, fidelity = surrogate.fit(
            moments, squares, len(candidates[row]), k, options.lime.selection
        )
        features = perturber.list_features(row)[candidates[row][chosen]]
        explanations[row] = make_explanation(
            perturber, row, features, weights, k, fidelity=fidelity
        )
    return [explanations[row] for row in range(len(perturber))]


def shortlist(
    perturber: Perturber, rows: Sequence[int], n_wanted: int, options: Options
) -> dict[int, Array]:
    """For each long document, the positions of at most `n_wanted` words among which its strongest are.

    Words share switches, a smaller LIME run finds the strongest switches, and their words go on to the next pass.
    """
    candidates = {row: np.arange(len(perturber.list_features(row))) for row in rows}
    while long := [row for row in rows if len(candidates[row]) > n_wanted]:
        masks = _draw(options, options.lime.samples // 4)
        n_groups, switches = _count_unshared(masks.n_switches), {}
        for row in long:
            groups = np.arange(len(candidates[row])) % n_groups
            switches[row] = _wire(
                len(perturber.list_features(row)), candidates[row], groups, masks.n_switches
            )
        for row, surrogate, moments, _ in _question(perturber, switches, masks):
            strengths = np.abs(surrogate.solve(moments))[switches[row][candidates[row]]]
            n_kept = max(n_wanted, len(candidates[row]) // 4)
            candidates[row] = np.sort(
                candidates[row][np.argsort(-strengths, kind="stable")[:n_kept]]
            )
    return candidates


def _draw(options: Options, n_copies: int) -> Masks:
    """Masks with enough copies for each switch to be told from the others."""
    lime = options.lime
    n_copies = max(n_copies, min(options.lime.samples, 400))
    n_switches = min(MOST_SWITCHES, max(SHORT + 8, n_copies // 4))
    return draw_masks(
        options.seed, n_copies, n_switches, lime.distance or "cosine", lime.kernel_width or 25.0
    )


def _count_unshared(n_switches: int) -> int:
    """How many switches a long document's candidates get."""
    return n_switches * 7 // 8


def _wire(n_words: int, candidates: Array, their_switches: Array, n_switches: int) -> Array:
    """A switch for each word. Words that are not candidates share the last eighth of the switches."""
    if len(candidates) == n_words:
        return their_switches
    first_shared = _count_unshared(n_switches)
    switches = first_shared + np.arange(n_words) % (n_switches - first_shared)
    switches[candidates] = their_switches
    return switches


def _question(
    perturber: Perturber, switches: dict[int, Array], masks: Masks
) -> Iterator[tuple[int, Surrogate, Array, float]]:
    """Ask the model about every document's copies, in batches of similar length, and sum up its answers."""
    widths = {row: int(each.max()) + 1 for row, each in switches.items()}
    for surrogate, group in groupby(
        sorted(widths, key=widths.__getitem__), lambda row: masks.find_surrogate(widths[row])
    ):
        rows = list(group)
        step = max(1, _BATCH_ANSWERS // (len(surrogate.weights) * (len(perturber.classes) - 1)))
        for batch in (rows[start : start + step] for start in range(0, len(rows), step)):
            widest = widths[batch[-1]]
            answers = perturber.ask(
                batch, [switches[row] for row in batch], surrogate.masks[:widest]
            )
            for row, moments, squares in zip(
                batch, *surrogate.summarise(answers, widest), strict=True
            ):
                yield row, surrogate, moments[: widths[row]], squares
