"""Submodular pick that spends every line of a task on an influential word that this path has not settled."""

from collections.abc import Sequence
from dataclasses import replace

from numpy.random import Generator

from crowdclean.rounds.job import Card, Reason, Sheet
from crowdclean.tasks.picking.request import PickRequest
from crowdclean.tasks.picking.submodular import measure_importance

_DEPTH = 4  # Explanations are this many times longer than shown, so that enough is left beside the settled words.


def pick(request: PickRequest, streams: Sequence[Generator]) -> list[Sheet]:
    """No word is shown twice. With too few open words left, the task has fewer documents."""
    cards = request.explain(request.pool, request.n_words * (1 if request.whole_cards else _DEPTH))
    wanted = {
        feature: value
        for feature, value in measure_importance(cards).items()
        if feature not in request.settled
    }

    def list_open(card: Card) -> list[Reason]:
        reasons = [reason for reason in card.reasons if reason.feature in wanted]
        return sorted(reasons, key=lambda reason: -wanted[reason.feature])[: request.n_words]

    picked: list[Card] = []
    while wanted and len(picked) < request.n_documents:
        best = max(
            cards, key=lambda card: sum(wanted[reason.feature] for reason in list_open(card))
        )
        shown = list_open(best)
        picked.append(
            best
            if request.whole_cards
            else replace(best, reasons=tuple(r for r in best.reasons if r in shown))
        )
        for reason in shown:
            del wanted[reason.feature]
    return [Sheet(tuple(picked))] * len(streams)
