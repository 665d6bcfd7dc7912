"""Choosing what a model's children will ask their workers about."""

from crowdclean.explainers.methods import WHOLE
from crowdclean.tasks.choosing import pick_for_children
from crowdclean.tasks.clean.asking_again import Doubts
from crowdclean.tasks.clean.content import CleanContent
from crowdclean.tasks.content import ContentRequest


def prepare_contents(parent: ContentRequest) -> list[CleanContent]:
    """Return the explained documents for each child of a model."""
    arm = parent.arm
    doubts = Doubts(parent.model, can_endorse=arm.can_endorse)
    model = parent.model
    if doubted := doubts.list_doubted_vetoes():
        # A vetoed feature is in no explanation. So that workers can be asked about the doubted
        # ones again, they are shown the model as it would be without those vetoes.
        model = parent.train(model.decisions.without(doubted))

    tasks = pick_for_children(
        parent, [model], urgency=doubts.measure_urgency, keep_whole=arm.explainer in WHOLE
    )
    return [CleanContent(explanations, arm.can_endorse) for explanations in tasks]
