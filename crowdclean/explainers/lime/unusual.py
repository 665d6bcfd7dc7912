"""Weighing a cell of which LIME's copies say little, such as an unseen category.

A coefficient would rest on a handful of copies, or on a bin that misses what the model reads. So
the cell is given a few values that represent the training rows, and its weight is the probability
that the row's class then loses.
"""

from collections import defaultdict

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.moving import differ
from crowdclean.modalities.perturber import Changes
from crowdclean.modalities.resampling_perturber import ResamplingPerturber

_N_STAND_INS = 12
_CLEAR_OF_NOISE = 2  # Standard errors.
_LEAST_EXPLAINED_SHARE = 0.2


def find_elusive_classes(probabilities: Array, bins: Array) -> Array:
    """Return, for each class, whether the bins explain only a little of its probability's variance.

    Args:
        probabilities: The model's answers for random copies: copies by classes.
        bins: The bins of those copies: columns by copies.
    """
    deviations = probabilities - probabilities.mean(axis=0)
    variances = deviations.var(axis=0)
    explained = np.zeros(len(variances))
    for codes in bins:
        sizes = np.bincount(codes)
        sums = np.array([np.bincount(codes, of_class) for of_class in deviations.T])
        between_bins = (sums**2 / np.maximum(sizes, 1)).sum(axis=1)
        by_chance = (np.count_nonzero(sizes) - 1) * variances
        explained += (between_bins - by_chance) / len(codes)
    return np.asarray(explained < _LEAST_EXPLAINED_SHARE * variances)


def measure_unusual_cells(
    perturber: ResamplingPerturber, is_unusual: Array
) -> defaultdict[int, dict[int, float]]:
    """Return, by row and then column, the weights of those of these cells that move the model.

    Args:
        perturber: The rows and their model.
        is_unusual: Which cells to weigh: columns by rows.
    """
    weights: defaultdict[int, dict[int, float]] = defaultdict(dict)
    columns, rows = np.nonzero(is_unusual)
    if len(rows) == 0:
        return weights
    own = perturber.answers.confidences[rows, None]
    with_stand_ins = _try_other_values(perturber, rows, columns)
    losses = np.where(differ(with_stand_ins, own), own - with_stand_ins, 0)
    means = losses.mean(axis=1)
    for cell in np.flatnonzero(_stand_out(losses)):
        weights[rows[cell]][columns[cell]] = means[cell]
    return weights


def _try_other_values(perturber: ResamplingPerturber, rows: Array, columns: Array) -> Array:
    """Return the probability of each row's class with other values: cells by stand-ins."""
    stand_ins = np.empty((len(rows), _N_STAND_INS), dtype=int)
    for column in np.unique(columns):
        stand_ins[columns == column] = perturber.sample_stand_ins(column, _N_STAND_INS)
    copy_rows = np.repeat(rows, _N_STAND_INS)
    copy_columns = np.repeat(columns, _N_STAND_INS)
    changes = Changes(copy_rows, copy_columns[:, None], stand_ins.reshape(-1, 1))
    probabilities = perturber.answer_changes(changes).probabilities
    of_own_class = probabilities[np.arange(len(copy_rows)), perturber.labels[copy_rows]]
    return np.asarray(of_own_class.reshape(stand_ins.shape))


def _stand_out(losses: Array) -> Array:
    """Return whether most other values give each cell another answer, or clearly so on average.

    A ticket number that the model treats like most others is no reason, though a few differ.
    """
    most_differ = np.count_nonzero(losses, axis=1) > _N_STAND_INS / 2
    noise = losses.std(axis=1, ddof=1) / np.sqrt(_N_STAND_INS)
    return np.asarray(most_differ | (np.abs(losses.mean(axis=1)) > _CLEAR_OF_NOISE * noise))
