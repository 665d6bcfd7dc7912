"""Documents at random."""

from crowdclean.tasks.picking.request import Candidate, PickRequest


def pick(request: PickRequest) -> list[Candidate]:
    """Return a random sample of the pool."""
    return request.take_in_order(request.rng.permutation(request.pool).tolist())
