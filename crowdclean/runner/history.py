"""Assembling a model's job from what came before it, in a live study and in a replay alike."""

from dataclasses import dataclass
from typing import Protocol

from crowdclean.core.answers import Submission
from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import BaselineJob, GoldJob, Job, RoundJob
from crowdclean.settings import Settings
from crowdclean.storage import (
    ArmModel,
    BaselineModel,
    GoldModel,
    ModelRecord,
    StoredStudy,
    Transaction,
)


class History(Protocol):
    """Where the earlier results and the workers' answers are found."""

    def get_decisions(self, model_id: int) -> Decisions:
        """Return the decisions that an earlier model was trained on."""

    def get_uncleaned_probabilities(self, model: ArmModel) -> Array:
        """Return the probabilities on the main split of the root of the model's tree."""

    def list_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the accepted work of the model's own workers."""

    def list_arm_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the work in the model's arm from which the workers' reliability is learnt."""


def assemble_job(
    settings: Settings, model: ModelRecord, history: History, *, prepare_tasks: bool = True
) -> Job:
    """Return the job that trains this model. Its ancestors must be trained."""
    if isinstance(model, GoldModel):
        return GoldJob(model.gold)
    if isinstance(model, BaselineModel):
        assert settings.encoder
        return BaselineJob(settings.encoder)
    if model.parent_id is None:
        return RoundJob(model.arm, prepare_tasks=prepare_tasks)

    arm_submissions = []
    if settings.get_arm(model.arm).learns_reliability:
        arm_submissions = history.list_arm_submissions(model)
    return RoundJob(
        arm=model.arm,
        path=model.path,
        round=model.round,
        inherited=history.get_decisions(model.parent_id),
        submissions=tuple(history.list_submissions(model)),
        arm_submissions=tuple(arm_submissions),
        uncleaned_probabilities=history.get_uncleaned_probabilities(model),
        prepare_tasks=prepare_tasks,
    )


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
        split = self.study.settings.main_split
        return models.read_probabilities([root.id], split, len(self.study.classes))[root.id]

    def list_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the accepted work of the model's own workers."""
        return self.transaction.tasks.read_model_submissions(model.id)

    def list_arm_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the accepted work in the model's arm, up to and including its round."""
        return self.transaction.tasks.read_arm_submissions(model.arm, model.round)
