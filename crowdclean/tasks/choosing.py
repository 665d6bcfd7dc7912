"""Explaining and picking the documents that workers see. None of them is ever out of domain."""

from collections.abc import Sequence

from crowdclean.core.documents import TRAIN
from crowdclean.core.seeds import make_rng
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.study_documents import explain_rows
from crowdclean.modalities.learner import ORIGINAL_TRAIN, TrainedModel
from crowdclean.settings import Arm
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.picking import PICKS, Candidate, PickRequest

# With `supporting_only`, this many times more words are explained than shown.
_DEPTH = 4


def explain_for_workers(
    model: TrainedModel, arm: Arm, rows: Sequence[int], n_words: int
) -> list[Explanation]:
    """Return explanations of some rows of the split that the arm shows."""
    split: str = arm.show
    if split == TRAIN and ORIGINAL_TRAIN in model.learner.splits:
        # Workers see the study's documents, and not a gold standard's cleaned copies.
        split = ORIGINAL_TRAIN
    if not arm.supporting_only:
        return explain_rows(model, split, rows, arm, n_words)

    explanations = []
    for explanation in explain_rows(model, split, rows, arm, _DEPTH * n_words):
        supporting = [feature for feature, weight in explanation.weights.items() if weight > 0]
        explanations.append(explanation.restrict(supporting[:n_words]))
    return explanations


def pick_for_children(parent: ContentRequest, request: PickRequest) -> list[list[Candidate]]:
    """Return the documents that the arm's pick chooses for each of a model's children."""
    arm = parent.arm
    seed = parent.model.learner.settings.seed
    n_children = arm.n_children[parent.round]
    streams = [make_rng(seed, arm.name, parent.path, child) for child in range(n_children)]
    return PICKS[arm.pick](request, streams)
