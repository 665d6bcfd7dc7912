"""Choosing the documents of a task. A document with an empty explanation is never picked."""

from collections.abc import Callable, Sequence

from numpy.random import Generator

from crowdclean.tasks.picking import fresh, random, submodular
from crowdclean.tasks.picking.request import Candidate, PickRequest

__all__ = ["PICKS", "Candidate", "PickRequest"]

# A pick is given one random stream for each child model, and returns each child's documents.
PICKS: dict[str, Callable[[PickRequest, Sequence[Generator]], list[list[Candidate]]]] = {
    "submodular": submodular.pick,
    "random": random.pick,
    "fresh": fresh.pick,
}
