"""Making a model's summary while the model is at hand."""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.explainers.ranked_feature import RankedFeature
from crowdclean.explainers.ranking import rank_on_training
from crowdclean.explainers.study_documents import explain_quickly, rank_features
from crowdclean.modalities.learner import TrainedModel
from crowdclean.rounds.summary import ChangedDocument, ModelSummary
from crowdclean.study.prepared import PreparedStudy

_N_EXPLAINED = 30
_N_TOP_FEATURES = 15
_N_INFERRED = 30
_N_EXAMPLES = 2  # Of each sort: fixed and broken.
_N_EXAMPLE_WORDS = 5


def summarise_model(
    prepared: PreparedStudy, model: TrainedModel, before: Array | None, after: Array
) -> ModelSummary:
    """Return what analysts see of a model.

    Args:
        prepared: The model's study.
        model: The model.
        before: The probabilities of round 0 on the main split, or None if it has no parent.
        after: The model's own probabilities on that split.
    """
    ranking: tuple[RankedFeature, ...] = ()
    if prepared.settings.is_open_ended:
        ranking = rank_on_training(model)
        ranked = [(line.feature, line.importance) for line in ranking]
    else:
        ranked = list(rank_features(model, _N_EXPLAINED).items())
    examples = []
    if before is not None:
        examples = _find_changed_documents(prepared, model, before, after)
    vocabulary = []
    if before is None and prepared.settings.is_open_ended:
        vocabulary = model.learner.features
    return ModelSummary(
        top_features=dict(ranked[:_N_TOP_FEATURES]),
        inferred=_rank_inferred(model),
        examples=tuple(examples),
        vocabulary=tuple(vocabulary),
        ranking=ranking,
    )


def _rank_inferred(model: TrainedModel) -> dict[str, float]:
    weights = model.weighting.weights
    is_judged = np.array([name in model.decisions.evidence for name in model.learner.features])
    inferred = np.flatnonzero((weights > 0) & (weights < 1) & ~is_judged)
    highest = inferred[np.argsort(-weights[inferred], kind="stable")[:_N_INFERRED]]
    return {model.learner.features[position]: float(weights[position]) for position in highest}


def _find_changed_documents(
    prepared: PreparedStudy, model: TrainedModel, before: Array, after: Array
) -> list[ChangedDocument]:
    """Return the fixed and the broken documents whose true class's probability moved most."""
    split = prepared.settings.main_split
    truth = prepared.truth[split]
    was_right = before.argmax(axis=1) == truth
    is_right = after.argmax(axis=1) == truth
    movement = np.abs(after - before)[np.arange(len(truth)), truth]
    order = np.argsort(-movement, kind="stable")
    fixed = order[(is_right & ~was_right)[order]]
    broken = order[(was_right & ~is_right)[order]]
    rows = [*fixed[:_N_EXAMPLES].tolist(), *broken[:_N_EXAMPLES].tolist()]

    labels = prepared.dataset.held_out[split].labels
    explanations = explain_quickly(model, split, rows, _N_EXAMPLE_WORDS)
    changed = []
    for row, explanation in zip(rows, explanations, strict=True):
        changed.append(ChangedDocument(bool(is_right[row]), labels[row], explanation))
    return changed
