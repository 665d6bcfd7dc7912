"""LIME for features that always have a value, such as the columns of a table.

Each column of a copy is drawn on its own from the training rows. A column's switch is on if the
copy falls into the same bin (a quartile or a category) as the explained row.

The copies do not depend on that row, so the model is asked about them once for all rows. Only
the masks differ from row to row.

Those copies say nothing of a value that they seldom or never hold, so `unusual.py` measures such
a cell on the row itself. It measures all of a row's cells if the bins tell almost nothing about the
model, as when the day of the week decides. And if no copy comes near the model's answer for a row,
that row gets copies of its own, which keep half of its cells.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from crowdclean.core.seeds import make_rng
from crowdclean.core.values import Array
from crowdclean.explainers.building import make_explanation
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.lime.checking import Draft, keep_moving_features
from crowdclean.explainers.lime.selection import select_switches
from crowdclean.explainers.lime.surrogate import Fit, Surrogate, weigh_by_distance
from crowdclean.explainers.lime.unusual import find_elusive_classes, measure_unusual_cells
from crowdclean.explainers.options import Options
from crowdclean.modalities.resampling_perturber import ResamplingPerturber
from crowdclean.settings import Lime

# These three are as in the `lime` package.
_RIDGE = 1.0  # It shrinks the weight of a category that few copies share.
_DEFAULT_DISTANCE = "euclidean"
_KERNEL_WIDTH_FACTOR = 0.75

# How far the probability of a row's class may lie above that in every shared copy.
_MOST_SHORTFALL = 0.25
_MOST_NEAR_COPIES = 1000

# A copy's distance from the explained row, given how many of the columns differ.
_DISTANCES: dict[str, Callable[[Array, int], Array]] = {
    "euclidean": lambda n_differing, n_columns: np.sqrt(n_differing),
    "manhattan": lambda n_differing, n_columns: n_differing,
    "cosine": lambda n_differing, n_columns: 1 - np.sqrt(1 - n_differing / n_columns),
}


class _Copies(NamedTuple):
    """Random rows: their probabilities (copies by classes) and bins (columns by copies)."""

    probabilities: Array
    bins: Array


def explain(perturber: ResamplingPerturber, options: Options) -> list[Explanation]:
    """Return a LIME explanation of each row, from copies drawn from the training rows."""
    shared = _Copies(*perturber.resample(options.lime.samples, make_rng(options.seed, "rows")))
    highest_in_copies = shared.probabilities.max(axis=0)[perturber.labels]
    is_out_of_reach = perturber.answers.confidences > highest_in_copies + _MOST_SHORTFALL
    is_rare = perturber.find_rare() & ~is_out_of_reach
    is_outlying = perturber.find_outlying() & ~is_out_of_reach
    eludes_bins = find_elusive_classes(shared.probabilities, shared.bins)[perturber.labels]
    drafts = _make_drafts(perturber, shared, is_rare, is_out_of_reach, options)
    effects = measure_unusual_cells(perturber, is_rare | is_outlying | eludes_bins)
    explanations = []
    for draft in keep_moving_features(perturber, drafts):
        explanations.append(_explain_row(perturber, draft, effects[draft.row], options))
    return explanations


def _make_drafts(
    perturber: ResamplingPerturber,
    shared: _Copies,
    is_rare: Array,
    is_out_of_reach: Array,
    options: Options,
) -> list[Draft]:
    """Return each row's fit on its cells that are not rare. Rows in the same bins share one."""
    kernel = _tabulate_kernel(len(perturber.names), options.lime)
    drafts = []
    shared_drafts: dict[tuple[int, bytes, bytes], Draft] = {}
    for row, own_bins in enumerate(perturber.find_own_bins().T):
        label = perturber.labels[row]
        columns = np.flatnonzero(~is_rare[:, row])
        kind = (label, columns.tobytes(), own_bins[columns].tobytes())
        if kind in shared_drafts and not is_out_of_reach[row]:
            drafts.append(shared_drafts[kind]._replace(row=row))
            continue

        copies = _draw_near(perturber, row, options) if is_out_of_reach[row] else shared
        is_kept = (copies.bins == own_bins[:, None])[columns]
        chosen, fit = _fit(is_kept, copies.probabilities[:, label], kernel, options)
        drafts.append(Draft(row, columns[chosen], fit))
        if copies is shared:
            shared_drafts[kind] = drafts[-1]
    return drafts


def _draw_near(perturber: ResamplingPerturber, row: int, options: Options) -> _Copies:
    n_copies = min(options.lime.samples, _MOST_NEAR_COPIES)
    return _Copies(*perturber.resample(n_copies, make_rng(options.seed, "near rows"), near=row))


def _fit(is_kept: Array, answers: Array, kernel: Array, options: Options) -> tuple[Array, Fit]:
    """Return the switches that an explanation shows, and the fit on them."""
    n_switches = len(is_kept)
    masks = is_kept.astype(np.float32)
    n_kept = np.ones(n_switches, dtype=np.float32) @ masks
    surrogate = Surrogate(masks, kernel.take(n_kept.astype(int)), _RIDGE)
    [moments], [sum_of_squares] = surrogate.summarise(answers[None], n_switches)
    chosen = select_switches(surrogate, moments, n_switches, options)
    return chosen, surrogate.fit(chosen, moments, sum_of_squares)


def _explain_row(
    perturber: ResamplingPerturber, draft: Draft, effects: dict[int, float], options: Options
) -> Explanation:
    coefficients, fidelity = draft.fit.solve()
    by_column = dict(zip(draft.features.tolist(), coefficients.tolist(), strict=True))
    # A weight that was measured on the row itself belongs to the cell's value, and not to its bin.
    exact = {}
    for column, effect in effects.items():
        if abs(effect) > abs(by_column.get(column, 0.0)):
            by_column[column] = effect
            exact[perturber.names[column]] = perturber.describe_exactly(draft.row, column)

    columns = np.array(list(by_column), dtype=int)
    weights = np.array(list(by_column.values()))
    explanation = make_explanation(
        perturber, draft.row, columns, weights, options.words, fidelity=fidelity
    )
    conditions = {name: exact.get(name, found) for name, found in explanation.conditions.items()}
    return replace(explanation, conditions=conditions)


def _tabulate_kernel(n_columns: int, settings: Lime) -> Array:
    """Return the weight of a copy that keeps 0, 1, 2 and so on up to all of the columns."""
    measure_distance = _DISTANCES[settings.distance or _DEFAULT_DISTANCE]
    distances = measure_distance(np.arange(n_columns, -1, -1), n_columns)
    kernel_width = settings.kernel_width or _KERNEL_WIDTH_FACTOR * np.sqrt(n_columns)
    return weigh_by_distance(distances, kernel_width)
