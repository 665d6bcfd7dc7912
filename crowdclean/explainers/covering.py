"""The search for rules: sequential covering, with a beam search for each rule.

A rule is a few predicates that must all hold, given here as a list of column numbers. The
documents that a rule should cover are the positives, and all others are the negatives.

Sequential covering finds the best rule, sets aside the positives that it covers, and starts again
on the rest. There are too many combinations of predicates to try them all, so a beam search finds
each rule. It keeps the 30 best rules of one predicate (the beam), extends each of them by every
predicate, keeps the 30 best of those, and so on.
"""

from collections.abc import Iterator

import numpy as np

from crowdclean.core.values import Array

_BEAM_WIDTH = 30
_MIN_PRECISION = 0.5  # A rule must be right more often than not.


def cover(
    meets: Array, is_positive: Array, can_start: Array, min_recall: float, max_length: int
) -> Iterator[list[int]]:
    """Yield rules for the positives, until no good rule covers enough of those that are left.

    Args:
        meets: Which documents meet which predicates: documents by predicates.
        is_positive: Which documents the rules should cover.
        can_start: Which predicates may be the first of a rule.
        min_recall: The least share of all positives that each rule must newly cover.
        max_length: The most predicates in a rule.
    """
    min_hits = max(1.0, min_recall * is_positive.sum())
    # A predicate that too few positives meet cannot be part of any rule.
    usable = np.flatnonzero(meets[is_positive].sum(axis=0) >= min_hits)
    uncovered = meets[is_positive][:, usable].astype(np.float32)
    negatives = meets[~is_positive][:, usable].astype(np.float32)
    while True:
        rule = _find_best_rule(uncovered, negatives, can_start[usable], min_hits, max_length)
        if not rule:
            return
        yield usable[rule].tolist()
        is_covered = uncovered[:, rule].all(axis=1)
        uncovered = uncovered[~is_covered]


def _find_best_rule(
    positives: Array, negatives: Array, can_start: Array, min_hits: float, max_length: int
) -> list[int]:
    """Return the most precise rule that the beam search meets, or [] if none is good enough.

    Of two rules that are equally precise, the shorter wins.
    """
    best_rule: list[int] = []
    best_precision = _MIN_PRECISION
    beam: list[list[int]] = [[]]
    for _ in range(max_length):
        precisions = _rate_extensions(beam, positives, negatives, can_start, min_hits)
        beam = _keep_best_extensions(beam, precisions)
        if not beam:
            break
        if precisions.max() > best_precision:
            best_rule = beam[0]
            best_precision = precisions.max()
    return best_rule


def _rate_extensions(
    beam: list[list[int]], positives: Array, negatives: Array, can_start: Array, min_hits: float
) -> Array:
    """Return the precision of each rule with each predicate added: rules by predicates.

    It is 0 for an extension that is not allowed. Every rule is charged one extra miss, so that of
    two rules without a real miss, the one that covers more wins.
    """
    hits = _count_matches(beam, positives)
    misses = _count_matches(beam, negatives)
    precisions = np.where(hits >= min_hits, hits / (hits + misses + 1), 0)
    for position, rule in enumerate(beam):
        if rule:
            precisions[position, rule] = 0
        else:
            precisions[position, ~can_start] = 0
    return precisions


def _count_matches(beam: list[list[int]], meets: Array) -> Array:
    """Return how many documents meet both a rule and a further predicate: rules by predicates."""
    meets_rule = np.array([meets[:, rule].prod(axis=1) for rule in beam])
    return np.asarray(meets_rule @ meets)


def _keep_best_extensions(beam: list[list[int]], precisions: Array) -> list[list[int]]:
    """Return the next beam, best first. In a tie, the earlier rule and then predicate wins."""
    n_kept = min(_BEAM_WIDTH, int(np.count_nonzero(precisions)))
    best_first = np.argsort(-precisions, axis=None, kind="stable")
    positions, predicates = np.unravel_index(best_first[:n_kept], precisions.shape)
    extended = []
    for position, predicate in zip(positions, predicates, strict=True):
        extended.append([*beam[position], int(predicate)])
    return extended
