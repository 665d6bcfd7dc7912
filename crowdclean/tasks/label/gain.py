"""How much more accurate one model is than another, from labels on some documents that differ.

Where two models agree, they are right or wrong together. So the gain in accuracy is the number of
differing documents on which the new model is right, less the number on which the old one is, as a
share of all documents. The sample is drawn from the differing ones without replacement, so each
of those numbers has exact, hypergeometric bounds.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from scipy.stats import binom, hypergeom

from crowdclean.core.verdicts import BETTER, LEVEL, UNCLEAR, WORSE

SAME = "same"

_FIRST_SHARE = 0.6  # The share of `LEVEL` that the first sample of a pair of models uses up.


class Tally(NamedTuple):
    """What the labels say of the documents that were drawn.

    Attributes:
        n_new_right: Those whose label is the new model's answer.
        n_old_right: Those whose label is the old model's answer.
        n_both_wrong: Those whose label is a third class.
        n_unclear: Those of which the labellers could not tell.
        n_missing: Those that nobody has labelled.
    """

    n_new_right: int = 0
    n_old_right: int = 0
    n_both_wrong: int = 0
    n_unclear: int = 0
    n_missing: int = 0


class Gain(NamedTuple):
    """The new model's accuracy less the old one's, with its interval and a verdict.

    The verdict is better, worse or unclear, or same if the models never differ.
    """

    estimate: float
    low: float
    high: float
    verdict: str


def choose_risk(n_doublings: int) -> float:
    """Return the chance of missing the gain that a sample may take, once doubled so many times.

    The chances are 3%, 1%, 0.5% and so on. They add up to 5%, so all of a pair's intervals hold
    together at 95%, even if more labels are asked for until one looks good.
    """
    if n_doublings == 0:
        return LEVEL * _FIRST_SHARE
    return LEVEL * (1 - _FIRST_SHARE) * 0.5**n_doublings


def estimate_gain(
    tally: Tally, *, n_differing: int, n_documents: int, n_classes: int, risk: float
) -> Gain:
    """Return the gain on these very documents. It is exact if all that differ have a class.

    The interval holds whatever the true class of an unclear or missing document: its lower end
    counts each for the old model, and its upper end for the new one. The estimate counts an
    unclear document for neither, and is NaN if no document that was drawn has a class.

    A verdict also needs a sign test, which speaks of the source that the documents came from.
    Without it, a lead of one document would be a verdict once all are labelled.

    Args:
        tally: The labels of a random sample of the differing documents.
        n_differing: The number of documents on which the models differ.
        n_documents: The number of all documents.
        n_classes: The number of classes. With two, one of the models is always right.
        risk: The most that the chance of missing the true gain may be.
    """
    if n_differing == 0:
        return Gain(0.0, 0.0, 0.0, SAME)
    n_drawn = sum(tally)
    n_unknown = tally.n_unclear + tally.n_missing
    # With two classes, a bound on one model's count is a bound on the other's too.
    tail = risk / 2 if n_classes == 2 else risk / 4

    def bound_lead(n_right: int, n_rival_right: int) -> int:
        """Return the least lead of one model over its rival, in documents."""
        fewest = _bound_below(n_right, n_drawn, n_differing, tail)
        n_rival_wrong = n_drawn - n_rival_right - n_unknown
        rival_most = n_differing - _bound_below(n_rival_wrong, n_drawn, n_differing, tail)
        return fewest - rival_most

    low = bound_lead(tally.n_new_right, tally.n_old_right) / n_documents
    high = -bound_lead(tally.n_old_right, tally.n_new_right) / n_documents

    verdict = UNCLEAR
    if low > 0 and _test_signs(tally.n_new_right, tally.n_old_right + n_unknown) <= risk / 2:
        verdict = BETTER
    elif high < 0 and _test_signs(tally.n_old_right, tally.n_new_right + n_unknown) <= risk / 2:
        verdict = WORSE

    if n_unknown == n_drawn:
        return Gain(math.nan, low, high, verdict)
    n_labelled = n_drawn - tally.n_missing
    lead = (tally.n_new_right - tally.n_old_right) * n_differing / n_labelled
    return Gain(lead / n_documents, low, high, verdict)


def _test_signs(n_wins: int, n_losses: int) -> float:
    """Return the chance of at least so many wins, if wins and losses were equally likely."""
    return float(binom.sf(n_wins - 1, n_wins + n_losses, 0.5))


def _bound_below(n_found: int, n_drawn: int, n_all: int, tail: float) -> int:
    """Return the fewest hits among all for which a sample with so many is not too unlikely."""

    def is_plausible(n_hits: int) -> bool:
        return bool(hypergeom.sf(n_found - 1, n_all, n_hits, n_drawn) > tail)

    if n_found == 0:
        return 0
    return bisect_left(range(n_all + 1), True, key=is_plausible)


def count_labels(rows: Iterable[tuple[str | None, str, str]]) -> Tally:
    """Return the tally of each document's label, new answer and old answer.

    A label is a class, the empty string if the labellers could not tell, or None if it is missing.
    """
    counts = dict.fromkeys(Tally._fields, 0)
    for label, new, old in rows:
        if label is None:
            counts["n_missing"] += 1
        elif not label:
            counts["n_unclear"] += 1
        elif label == new:
            counts["n_new_right"] += 1
        elif label == old:
            counts["n_old_right"] += 1
        else:
            counts["n_both_wrong"] += 1
    return Tally(**counts)
