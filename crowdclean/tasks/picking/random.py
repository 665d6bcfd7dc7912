"""Documents at random, and other ones for each child."""

from collections.abc import Sequence

from numpy.random import Generator

from crowdclean.tasks.picking.request import Candidate, PickRequest


def pick(request: PickRequest, streams: Sequence[Generator]) -> list[list[Candidate]]:
    """Return a random sample of the pool for each child."""
    return [_sample(request, rng) for rng in streams]


def _sample(request: PickRequest, rng: Generator) -> list[Candidate]:
    """Explain only as many documents as it takes to find enough whose explanation is not empty."""
    waiting = rng.permutation(request.pool).tolist()
    picked: list[Candidate] = []
    while waiting and len(picked) < request.n_documents:
        n_lacking = request.n_documents - len(picked)
        picked += request.list_candidates(waiting[:n_lacking], request.n_words)
        del waiting[:n_lacking]
    return picked
