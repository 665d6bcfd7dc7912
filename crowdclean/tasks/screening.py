"""Picking from a pool without explaining all of it in full, for models that are slow to ask.

The pick first goes by rough explanations. The documents that it takes become *finalists* and are
explained in full, and it picks again. Once there are enough finalists, it picks among them alone.
So workers never see a rough explanation.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import filterfalse

from crowdclean.tasks.picking import Candidate, PickRequest, pick_documents

# The picks that explain their whole pool.
SCREENED_PICKS = ("submodular", "fresh")

_FINALISTS_PER_DOCUMENT = 3


def pick_by_screening(
    name: str,
    request: PickRequest,
    explain_roughly: Callable[[Sequence[int], int], list[Candidate]],
    ids: Sequence[str],
) -> list[Candidate]:
    """Return the documents that the pick of this name chooses, each explained in full.

    Args:
        name: One of `SCREENED_PICKS`.
        request: What to pick from.
        explain_roughly: A quicker form of the request's `explain`.
        ids: The id of the document in each row of the shown split.
    """
    rows_by_id = {ids[row]: row for row in request.pool}
    finalists: list[int] = []

    def explain(rows: Sequence[int], n_words: int) -> list[Candidate]:
        candidates = dict(zip(rows, explain_roughly(rows, n_words), strict=True))
        candidates.update(zip(finalists, request.explain(finalists, n_words), strict=True))
        return [candidates[row] for row in rows]

    def find_row(candidate: Candidate) -> int:
        return rows_by_id[candidate[0].document_id]

    def is_finalist(candidate: Candidate) -> bool:
        return find_row(candidate) in finalists

    mixed = replace(request, explain=explain)
    while len(finalists) < _FINALISTS_PER_DOCUMENT * request.n_documents:
        picked = pick_documents(name, mixed)
        newcomers = list(filterfalse(is_finalist, picked))
        if not newcomers:
            return picked
        finalists.extend(dict.fromkeys(map(find_row, newcomers)))  # `fresh` can take one twice.
    return pick_documents(name, replace(mixed, is_eligible=is_finalist))
