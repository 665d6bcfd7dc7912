"""Documents at random, and other ones for each child."""

from collections.abc import Sequence

from numpy.random import Generator

from crowdclean.rounds.job import Card, Sheet
from crowdclean.tasks.picking.request import PickRequest


def pick(request: PickRequest, streams: Sequence[Generator]) -> list[Sheet]:
    sheets = []
    for rng in streams:
        waiting, cards = rng.permutation(request.pool).tolist(), list[Card]()
        while waiting and (n_lacking := request.n_documents - len(cards)):
            cards += [
                card
                for card in request.explain(waiting[:n_lacking], request.n_words)
                if card.reasons
            ]
            del waiting[:n_lacking]
        sheets.append(Sheet(tuple(cards)))
    return sheets
