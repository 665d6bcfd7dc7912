"""Assembling a model's job from what came before it, in a live study and in a replay alike."""

from dataclasses import dataclass
from typing import Protocol

from crowdclean.core.answers import Submission
from crowdclean.core.values import ORIGINAL, Array
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import BaselineJob, GoldJob, Job, OriginalJob, RoundJob
from crowdclean.settings import Settings
from crowdclean.storage import (
    ArmModel,
    BaselineModel,
    GoldModel,
    ModelRecord,
    StoredStudy,
    Transaction,
)
from crowdclean.storage.trainings import Training, find_first_training


class History(Protocol):
    """Where the earlier results and the workers' answers are found."""

    def get_decisions(self, model_id: int) -> Decisions:
        """Return the decisions that an earlier model was trained on."""

    def get_uncleaned_probabilities(self, model: ArmModel) -> Array:
        """Return the probabilities on the main split of the root of the model's tree."""

    def list_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the accepted work of the model's own workers."""

    def list_arm_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the work that is in use in the model's arm, up to and including its round."""

    def list_trainings(self, model: ArmModel) -> list[Training]:
        """Return the model's earlier trainings, oldest first."""


def assemble_job(
    settings: Settings, model: ModelRecord, history: History, *, prepare_tasks: bool = True
) -> Job:
    """Return the job that trains this model. Its ancestors must be trained.

    A model that has been trained on the same work before keeps the children that it got then. It
    learns workers' reliability from the same tasks as then, as far as they are still in use. With
    `together` it keeps its children whatever its work, since their people cannot be called back.
    """
    if isinstance(model, GoldModel):
        return GoldJob(model.gold)
    if isinstance(model, BaselineModel):
        if model.baseline == ORIGINAL:
            return OriginalJob()
        assert settings.encoder
        return BaselineJob(settings.encoder)
    if model.parent_id is None:
        return RoundJob(model.arm, prepare_tasks=prepare_tasks)

    if settings.recorded.labelling:  # Its models are only pages, with nothing to train.
        return RoundJob(model.arm, model.path, model.round)

    submissions = history.list_submissions(model)
    task_ids = [submission.task_id for submission in submissions]
    earlier = history.list_trainings(model)
    first = find_first_training(earlier, task_ids)
    has_children = bool(earlier) if settings.crowd.together else first is not None
    arm_submissions = []
    if settings.is_open_ended:
        arm_submissions = history.list_arm_submissions(model)
    elif settings.get_arm(model.arm).learns_reliability:
        arm_submissions = _select_basis(history.list_arm_submissions(model), first)
    return RoundJob(
        arm=model.arm,
        path=model.path,
        round=model.round,
        inherited=history.get_decisions(model.parent_id),
        submissions=tuple(submissions),
        arm_submissions=tuple(arm_submissions),
        uncleaned_probabilities=history.get_uncleaned_probabilities(model),
        prepare_tasks=prepare_tasks and not has_children,
    )


def _select_basis(in_use: list[Submission], first: Training | None) -> list[Submission]:
    # A replay may learn reliability for a model that was trained by majority, and has no basis.
    if first is None or not first.basis:
        return in_use
    by_id = {submission.task_id: submission for submission in in_use}
    return [by_id[task_id] for task_id in first.narrow_basis(by_id)]


@dataclass(frozen=True)
class StoredHistory:
    """The `History` in a study's database."""

    study: StoredStudy
    transaction: Transaction

    def get_decisions(self, model_id: int) -> Decisions:
        """Return the decisions that an earlier model was trained on."""
        return self.transaction.models.read_decisions([model_id])[model_id]

    def get_uncleaned_probabilities(self, model: ArmModel) -> Array:
        """Return the probabilities on the main split of the root of the model's tree."""
        models = self.transaction.models
        root = model
        while root.parent_id is not None:
            root = models.get_in_arm(root.parent_id)
        assert root.training_id
        split, n_classes = self.study.settings.main_split, len(self.study.classes)
        found = models.trainings.read_probabilities({root.id: root.training_id}, split, n_classes)
        return found[root.id]

    def list_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the accepted work of the model's own workers."""
        return self.transaction.tasks.read_model_submissions(model.id)

    def list_arm_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the work that is in use in the model's arm, up to and including its round."""
        return self.transaction.tasks.read_arm_submissions(model.arm, model.round)

    def list_trainings(self, model: ArmModel) -> list[Training]:
        """Return the model's earlier trainings, oldest first."""
        return self.transaction.models.trainings.find([model.id])[model.id]
