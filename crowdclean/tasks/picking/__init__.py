"""Choosing the documents of a task. One that should list features and has none is never picked."""

from collections.abc import Callable
from dataclasses import replace

from crowdclean.tasks.picking import fresh, mistakes, random, submodular
from crowdclean.tasks.picking.request import Candidate, PickRequest

__all__ = ["PICKS", "Candidate", "PickRequest", "pick_documents"]

PICKS: dict[str, Callable[[PickRequest], list[Candidate]]] = {
    "submodular": submodular.pick,
    "random": random.pick,
    "fresh": fresh.pick,
    "mistakes": mistakes.pick,
}


def pick_documents(name: str, request: PickRequest) -> list[Candidate]:
    """Return the documents that the pick of this name chooses for one task.

    A "what if" that does not change the answer says little. Such documents are picked only if the
    pool has too few others.
    """
    pick = PICKS[name]
    picked = pick(request)
    n_lacking = request.n_documents - len(picked)
    if n_lacking:
        picked += pick(replace(request, n_documents=n_lacking, takes_unflipped=True))
    return picked
