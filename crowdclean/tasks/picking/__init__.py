"""Choosing the documents of a task. A document with an empty explanation is never picked."""

from collections.abc import Callable, Sequence

from numpy.random import Generator

from crowdclean.rounds.job import Sheet
from crowdclean.tasks.picking import fresh, random, submodular
from crowdclean.tasks.picking.request import PickRequest

__all__ = ["PICKS", "PickRequest"]

# Each gives one sheet for each child model, which has a random stream of its own.
PICKS: dict[str, Callable[[PickRequest, Sequence[Generator]], list[Sheet]]] = {
    "submodular": submodular.pick,
    "random": random.pick,
    "fresh": fresh.pick,
}
