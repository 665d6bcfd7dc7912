"""Choosing what a model's children will ask their workers about."""

from collections.abc import Sequence
from itertools import chain

from crowdclean.explainers.methods import WHOLE
from crowdclean.tasks.choosing import explain_for_workers, pick_for_children
from crowdclean.tasks.clean.asking_again import Doubts
from crowdclean.tasks.clean.content import CleanContent
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.picking import Candidate, PickRequest


def prepare_contents(parent: ContentRequest) -> list[CleanContent]:
    """Return the explained documents for each child of a model."""
    arm = parent.arm
    doubts = Doubts(parent.model, can_endorse=arm.can_endorse)
    model = parent.model
    if doubted := doubts.list_doubted_vetoes():
        # A vetoed feature is in no explanation. So that workers can be asked about the doubted
        # ones again, they are shown the model as it would be without those vetoes.
        model = parent.train(model.decisions.without(doubted))

    def explain(rows: Sequence[int], n_words: int) -> list[Candidate]:
        explanations = explain_for_workers(model, arm, rows, n_words)
        return [(explanation,) for explanation in explanations]

    request = PickRequest(
        pool=parent.model.learner.sample_rows(arm.show, arm.pool, parent.round).tolist(),
        explain=explain,
        n_documents=arm.documents,
        n_words=arm.words,
        urgency=doubts.measure_urgency,
        keep_whole=arm.explainer in WHOLE,
    )
    contents = []
    for picked in pick_for_children(parent, request):
        contents.append(CleanContent(tuple(chain.from_iterable(picked)), arm.can_endorse))
    return contents
