"""Resetting a model's threshold, so that it predicts the classes in given shares.

One offset is added to each class's log probability. With two classes that is the same as moving
the threshold, and sorting finds the best one. With more, the offsets depend on each other, so they
are first fitted together and then adjusted one at a time.

Throughout, `logs` holds log probabilities as documents by classes, and `quotas` holds the number
of documents that each class should get.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from crowdclean.core.threads import one_thread
from crowdclean.core.values import Array

_TEMPERATURES = (100, 10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-5, 1e-6)
_DECIMALS = 9  # Log probabilities that agree this far differ only by rounding, and count as tied.


def find_offsets(probabilities: Array, class_sizes: Sequence[int]) -> Array:
    """Return an offset for each class, with which the classes are predicted in the given shares.

    No document's label is used. Documents with the same probabilities get the same class, so ties
    can put the exact shares out of reach, and then the nearest that are found stand. If no shift
    comes nearer than the model already is, its predictions stay.

    Args:
        probabilities: A model's probabilities on one split, as documents by classes.
        class_sizes: The number of training documents in each class.

    Example:
        >>> biased = np.array([[0.4, 0.6], [0.3, 0.7], [0.2, 0.8], [0.1, 0.9]])
        >>> add_offsets(biased, find_offsets(biased, [50, 50])).argmax(axis=1).tolist()
        [0, 0, 1, 1]
    """
    logs = _take_logs(probabilities)
    quotas = _apportion(len(logs), np.array(class_sizes))
    offsets = _adjust_offsets(logs, quotas, np.zeros(len(quotas)))

    n_misplaced = _count_misplaced(logs, quotas, offsets)
    if n_misplaced and len(quotas) > 2:
        fitted = _adjust_offsets(logs, quotas, _fit_offsets(logs, quotas))
        if _count_misplaced(logs, quotas, fitted) < n_misplaced:
            offsets = fitted
    return offsets


def add_offsets(probabilities: Array, offsets: Array) -> Array:
    """Return probabilities with an offset added to each class's logarithm."""
    return np.asarray(softmax(_take_logs(probabilities) + offsets, axis=1))


def _take_logs(probabilities: Array) -> Array:
    """Return log probabilities, in which a zero lies just below the smallest other value."""
    is_positive = probabilities > 0
    positive_logs = np.log(probabilities[is_positive])
    logs = np.full(probabilities.shape, positive_logs.min() - 1)
    logs[is_positive] = positive_logs
    return logs


def _apportion(n_documents: int, class_sizes: Array) -> Array:
    """Share the documents out by largest remainders. In a tie the earlier class gets one more."""
    quotas, remainders = np.divmod(n_documents * class_sizes, class_sizes.sum())
    n_left_over = n_documents - quotas.sum()
    largest_first = np.argsort(-remainders, kind="stable")
    quotas[largest_first[:n_left_over]] += 1
    return np.asarray(quotas)


def _count_misplaced(logs: Array, quotas: Array, offsets: Array) -> int:
    """Return how many documents would have to change class for every quota to be met."""
    predicted = (logs + offsets).argmax(axis=1)
    counts = np.bincount(predicted, minlength=len(quotas))
    return int(np.abs(counts - quotas).sum()) // 2


def _adjust_offsets(logs: Array, quotas: Array, offsets: Array) -> Array:
    """Move one class's offset at a time, for as long as that brings the quotas nearer."""
    n_misplaced = _count_misplaced(logs, quotas, offsets)
    while n_misplaced:
        n_before = n_misplaced
        for position, quota in enumerate(quotas):
            moved = offsets.copy()
            moved[position] += _find_shift(logs + offsets, position, quota)
            n_after_move = _count_misplaced(logs, quotas, moved)
            if n_after_move < n_misplaced:
                offsets = moved
                n_misplaced = n_after_move
        if n_misplaced == n_before:
            break
    return offsets


def _find_shift(logs: Array, position: int, quota: int) -> float:
    """Return what to add to one class's logs to bring it as near to its quota as ties allow."""
    best_of_others = np.delete(logs, position, axis=1).max(axis=1)
    shortfalls = (best_of_others - logs[:, position]).round(_DECIMALS)
    levels, sizes = np.unique(shortfalls, return_counts=True)

    # A shift between two levels wins all the documents up to the lower one.
    midpoints = (levels[:-1] + levels[1:]) / 2
    shifts = np.concatenate([[levels[0] - 1], midpoints, [levels[-1] + 1]])
    n_won = np.concatenate([[0], sizes.cumsum()])
    return float(shifts[np.abs(n_won - quota).argmin()])


def _fit_offsets(logs: Array, quotas: Array) -> Array:
    """Return the offsets at which each class's probabilities add up to its quota.

    That is a smooth, convex problem. It is solved again and again at a falling temperature, which
    sharpens the probabilities until their sums are the numbers of documents predicted.
    """
    offsets = np.zeros(len(quotas))
    with one_thread():
        for temperature in _TEMPERATURES:
            arguments = ((logs + offsets) / temperature, quotas)
            start = np.zeros(len(quotas))
            fit = minimize(_measure_loss, start, arguments, method="L-BFGS-B", jac=True)
            offsets += temperature * fit.x
    return offsets


def _measure_loss(offsets: Array, logs: Array, quotas: Array) -> tuple[float, Array]:
    """Return a loss and its gradient, which is each class's summed probability less its quota."""
    shifted = logs + offsets
    highest = shifted.max(axis=1)
    odds = np.exp(shifted - highest[:, np.newaxis])
    totals = odds.sum(axis=1)

    # Taking off a constant keeps the loss small, so that the optimiser can see small gains.
    rises = highest - logs.max(axis=1) + np.log(totals)
    loss = float(rises.sum() - quotas @ offsets)
    return loss, (1 / totals) @ odds - quotas
