"""Choosing the documents on which two models are compared."""

from crowdclean.tasks.choosing import pick_for_children
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.trust.content import TrustContent


def prepare_contents(parent: ContentRequest) -> list[TrustContent]:
    """Return the content for each child. Documents are picked on both explanations together."""
    arm = parent.arm
    assert arm.compare
    models = [parent.train_reference(name) for name in arm.compare]
    tasks = pick_for_children(parent, models, keep_whole=True)
    return [TrustContent(explanations, arm.compare) for explanations in tasks]
