"""Choosing the documents of a task. A document with an empty explanation is never picked."""

from collections.abc import Callable, Sequence

from numpy.random import Generator

from crowdclean.picking import fresh, random, submodular
from crowdclean.picking.request import Request
from crowdclean.records import Sheet

__all__ = ["PICKS", "Request"]

# Each gives one sheet for each child model, which has a random stream of its own.
PICKS: dict[str, Callable[[Request, Sequence[Generator]], list[Sheet]]] = {
    "submodular": submodular.pick,
    "random": random.pick,
    "fresh": fresh.pick,
}
