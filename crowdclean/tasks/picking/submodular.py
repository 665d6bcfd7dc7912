"""Submodular pick (Ribeiro, Singh and Guestrin 2016, algorithm 2)."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from numpy.random import Generator

from crowdclean.rounds.job import Card, Sheet
from crowdclean.tasks.picking.request import PickRequest


def measure_importance(cards: Iterable[Card]) -> dict[str, float]:
    """For each feature, the square root of its summed absolute weights."""
    totals: defaultdict[str, float] = defaultdict(float)
    for reason in (reason for card in cards for reason in card.reasons):
        totals[reason.feature] += abs(reason.weight)
    return {feature: math.sqrt(total) for feature, total in totals.items()}


def pick(request: PickRequest, streams: Sequence[Generator]) -> list[Sheet]:
    """Each next document adds the most importance not yet covered. In a tie, the one earlier in the file."""
    cards = [card for card in request.explain(request.pool, request.n_words) if card.reasons]
    uncovered, picked = measure_importance(cards), list[Card]()
    while cards and len(picked) < request.n_documents:
        gains = [sum(uncovered[reason.feature] for reason in card.reasons) for card in cards]
        picked.append(best := cards.pop(gains.index(max(gains))))
        uncovered |= {reason.feature: 0 for reason in best.reasons}
    return [Sheet(tuple(picked))] * len(streams)
