"""Explaining a study's model on the study's own documents."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from crowdclean.core.documents import TRAIN
from crowdclean.core.errors import ModelError
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.importance import rank_by_importance
from crowdclean.explainers.methods import EXPLAINERS
from crowdclean.explainers.none import draw_features
from crowdclean.explainers.options import Options
from crowdclean.explainers.own import explain_by_own
from crowdclean.explainers.tree_path import require_trees
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.pipelines import list_steps
from crowdclean.settings import Arm

_QUICK_SAMPLES = 400
_QUICK_WORDS = 10
_N_TRIAL_ROWS = 10
_PATH_DEPTH = 6  # Most words on a tree's paths are absent, so this many times more are explained.


def explain_rows(
    model: TrainedModel, split: str, rows: Sequence[int], arm: Arm, n_words: int, seed: int
) -> list[Explanation]:
    """Return the arm's kind of explanation for some rows of a split.

    Each holds only what is shown and stored, and refers to its document by id.
    """
    ids = [model.learner.splits[split].ids[row] for row in rows]
    if model.is_empty or not ids:
        return [Explanation("", document_id=document_id) for document_id in ids]

    explanations = _run_explainer(model, split, rows, arm, n_words, seed)
    return list(map(_keep_what_is_shown, explanations, ids))


def is_slow(model: TrainedModel, split: str, arm: Arm) -> bool:
    """Return whether `explain_roughly` takes far less time than the arm's own explainer."""
    if model.is_empty or arm.explainer != "lime" or arm.samples < 2 * _QUICK_SAMPLES:
        return False
    rows = model.learner.sample_rows(split, _N_TRIAL_ROWS)
    return model.learner.make_perturber(model, split, rows).copies_are_costly


def explain_roughly(
    model: TrainedModel, split: str, rows: Sequence[int], arm: Arm, n_words: int, seed: int
) -> list[Explanation]:
    """Return a quick guess at an arm's LIME explanations: by tree paths, or from few samples."""
    if rows and not model.is_empty:
        with suppress(ModelError):  # The model has no trees that can be read.
            return _explain_by_paths(model, split, rows, arm, n_words, seed)
    changes = {"samples": _QUICK_SAMPLES, "selection": "highest-weights"}
    return explain_rows(model, split, rows, arm.model_copy(update=changes), n_words, seed)


def _explain_by_paths(
    model: TrainedModel, split: str, rows: Sequence[int], arm: Arm, n_words: int, seed: int
) -> list[Explanation]:
    """Keep what LIME could show: a document's own words, and its cells that are not typical."""
    require_trees(list_steps(model.pipeline)[-1])  # Before the documents are prepared in vain.
    perturber = model.learner.make_perturber(model, split, np.array(rows))
    options = Options(_PATH_DEPTH * n_words, seed, arm, arm.min_recall, lambda: model.background)
    ids = model.learner.splits[split].ids
    explanations = []
    for position, explanation in enumerate(EXPLAINERS["tree-path"](perturber, options)):
        own = {perturber.names[feature] for feature in perturber.list_features(position)}
        present = [feature for feature in explanation.weights if feature in own]
        restricted = explanation.restrict(present[:n_words])
        explanations.append(_keep_what_is_shown(restricted, ids[rows[position]]))
    return explanations


def explain_quickly(
    model: TrainedModel, split: str, rows: Sequence[int], n_words: int = _QUICK_WORDS
) -> list[Explanation]:
    """Return explanations for analysts, by LIME whatever the arms use, so that arms compare.

    They take no more samples than any arm does, because the model may be a slow one.
    """
    fewest_samples = min(arm.samples for arm in model.learner.settings.arm)
    quick_arm = Arm(name="quick", samples=min(_QUICK_SAMPLES, fewest_samples))
    return explain_rows(model, split, rows, quick_arm, n_words, model.learner.settings.seed)


def explain_training_sample(
    model: TrainedModel, n_documents: int, n_words: int = _QUICK_WORDS
) -> list[Explanation]:
    """Return quick explanations of some training documents: no more than any arm's pool."""
    smallest_pool = min(arm.pool for arm in model.learner.settings.arm)
    rows = model.learner.sample_rows(TRAIN, min(n_documents, smallest_pool))
    return explain_quickly(model, TRAIN, rows.tolist(), n_words)


def rank_features(model: TrainedModel, n_documents: int) -> dict[str, float]:
    """Return the importance of the features that the model leans on, strongest first."""
    return rank_by_importance(explain_training_sample(model, n_documents))


def _run_explainer(
    model: TrainedModel, split: str, rows: Sequence[int], arm: Arm, n_words: int, seed: int
) -> list[Explanation]:
    if arm.has_own_explainer:
        return explain_by_own(arm.explainer, model, split, rows, n_words, seed)
    perturber = model.learner.make_perturber(model, split, np.array(rows))
    if not arm.explains:
        return draw_features(perturber, n_words if arm.lists_features else 0, seed)
    options = Options(n_words, seed, arm, arm.min_recall, lambda: model.background)
    return EXPLAINERS[arm.explainer](perturber, options)


def _keep_what_is_shown(explanation: Explanation, document_id: str) -> Explanation:
    return Explanation(
        label=str(explanation.label),
        weights=explanation.weights,
        conditions=explanation.conditions,
        flipped=explanation.flipped,
        changes=explanation.changes,
        label_after=explanation.label_after,
        rule=explanation.rule,
        document_id=document_id,
    )
