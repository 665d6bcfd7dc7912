"""Documents at random."""

from crowdclean.tasks.picking.request import Candidate, PickRequest


def pick(request: PickRequest) -> list[Candidate]:
    """Return a random sample of the pool, and explain no more documents than that takes."""
    waiting = request.rng.permutation(request.pool).tolist()
    picked: list[Candidate] = []
    while waiting and len(picked) < request.n_documents:
        n_lacking = request.n_documents - len(picked)
        picked += request.list_candidates(waiting[:n_lacking], request.n_words)
        del waiting[:n_lacking]
    return picked
