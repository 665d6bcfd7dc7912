"""Submodular pick (Ribeiro, Singh and Guestrin 2016, algorithm 2)."""

from itertools import chain

from crowdclean.explainers.importance import measure_importance
from crowdclean.tasks.picking.request import Candidate, PickRequest, list_features


def pick(request: PickRequest) -> list[Candidate]:
    """Return the documents that cover the most importance.

    Each next document adds the most importance that is not yet covered. In a tie, the one that is
    earlier in the file wins.
    """
    candidates = request.list_candidates(request.pool, request.n_words)
    uncovered = measure_importance(chain.from_iterable(candidates))
    candidates = list(filter(request.is_eligible, candidates))

    def measure_gain(position: int) -> float:
        return sum(uncovered[feature] for feature in list_features(candidates[position]))

    picked: list[Candidate] = []
    while candidates and len(picked) < request.n_documents:
        best = candidates.pop(max(range(len(candidates)), key=measure_gain))
        picked.append(best)
        for feature in list_features(best):
            uncovered[feature] = 0
    return picked
