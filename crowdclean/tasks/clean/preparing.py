"""Choosing what a model's children will ask their workers about."""

from collections.abc import Sequence
from itertools import chain

from crowdclean.modalities.learner import TrainedModel
from crowdclean.tasks.choosing import explain_for_workers, pick_for_children
from crowdclean.tasks.clean.content import CleanContent
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.picking import Candidate, PickRequest

# A feature that was kept with less belief than this is in doubt.
_CLOSE_CALL = 0.65


def prepare_contents(parent: ContentRequest) -> list[CleanContent]:
    """Return the explained documents for each child of a model."""
    arm = parent.arm

    def explain(rows: Sequence[int], n_words: int) -> list[Candidate]:
        explanations = explain_for_workers(parent.model, arm, rows, n_words)
        return [(explanation,) for explanation in explanations]

    request = PickRequest(
        pool=parent.model.learner.sample_rows(arm.show, arm.pool, parent.round).tolist(),
        explain=explain,
        n_documents=arm.documents,
        n_words=arm.words,
        settled=_find_settled(parent.model),
        keep_whole=arm.explainer in ("rules", "greedy"),
    )
    contents = []
    for picked in pick_for_children(parent, request):
        contents.append(CleanContent(tuple(chain.from_iterable(picked)), arm.can_endorse))
    return contents


def _find_settled(model: TrainedModel) -> set[str]:
    """Return the judged features, but for those in doubt that were asked about only once."""
    decisions = model.decisions
    doubted = set(model.weighting.doubted)
    for feature in decisions.kept:
        if decisions.evidence[feature] < 0.1:
            doubted.add(feature)
    ask_again = doubted
    return decisions.evidence.keys() - ask_again
