"""Choosing the documents on which two models are compared."""

from collections.abc import Sequence
from itertools import chain

from crowdclean.tasks.choosing import explain_for_workers, pick_for_children
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.picking import Candidate, PickRequest
from crowdclean.tasks.trust.content import TrustContent


def prepare_contents(parent: ContentRequest) -> list[TrustContent]:
    """Return the content for each child. Documents are picked on both explanations together."""
    arm = parent.arm
    assert arm.compare
    first, second = map(parent.train_reference, arm.compare)

    def explain(rows: Sequence[int], n_words: int) -> list[Candidate]:
        by_first = explain_for_workers(first, arm, rows, n_words)
        by_second = explain_for_workers(second, arm, rows, n_words)
        return list(zip(by_first, by_second, strict=True))

    pool = parent.model.learner.sample_rows(arm.show, arm.pool).tolist()
    request = PickRequest(pool, explain, arm.documents, arm.words, keep_whole=True)
    contents = []
    for picked in pick_for_children(parent, request):
        contents.append(TrustContent(tuple(chain.from_iterable(picked)), arm.compare))
    return contents
