"""What an exclusion cannot undo.

A model that learnt workers' reliability from excluded work is trained again without it. But its
children's workers have been shown the model as it was, and might else have been asked about other
features.
"""

from collections.abc import Mapping

from crowdclean.analysis.work import Work
from crowdclean.core.states import ModelState
from crowdclean.core.votes import Decisions
from crowdclean.storage import ArmModel


def find_affected(work: Work, decisions: Mapping[int, Decisions], *, is_replay: bool) -> set[int]:
    """Return the ids of the standing models that still bear a trace of an exclusion.

    Args:
        work: The study's models and tasks.
        decisions: The decisions of each trained model, by its id.
        is_replay: Whether the models have been trained again from the work in use.
    """
    if not work.events and not any(worker.exclusion for worker in work.workers.values()):
        return set()
    standing = [model for model in work.models.values() if model.state is not ModelState.DISCARDED]
    shown = _read_outdated_shown(work, standing)

    affected = set()
    for model in standing:
        if model.parent_id is None:
            continue
        has_old_content = model.id in shown and shown[model.id] != decisions.get(model.parent_id)
        has_old_training = not is_replay and is_outdated(work, model)
        if has_old_content or has_old_training or model.parent_id in affected:
            affected.add(model.id)
    return affected


def is_outdated(work: Work, model: ArmModel) -> bool:
    """Return whether the model is grown, and has learnt from work that is no longer in use.

    Only an exclusion under version 0.1 left a stored model so.
    """
    if model.state is not ModelState.GROWN:
        return False
    bases = {training.id: training.basis for training in work.trainings[model.id]}
    return not work.used_ids.issuperset(bases[model.training_id or 0])


def _read_outdated_shown(work: Work, models: list[ArmModel]) -> dict[int, Decisions]:
    """Return the decisions behind each model's task content, where they may have changed since."""
    training_ids = {}
    for model in models:
        if model.parent_id is None or model.shown_training_id is None:
            continue
        parent = work.models[model.parent_id]
        is_in_force = parent.state is ModelState.GROWN and not is_outdated(work, parent)
        if not is_in_force or model.shown_training_id != parent.training_id:
            training_ids[model.id] = model.shown_training_id
    with work.study.read() as transaction:
        return transaction.models.trainings.read_decisions(training_ids)
