"""What a worker is told of a round that has ended, in a study with `show_results`.

Of the held-out documents it holds only scores. Every feature in it is from a worker's task or from
the training documents.
"""

from dataclasses import dataclass
from typing import NamedTuple

from crowdclean.core.documents import TEST
from crowdclean.core.states import ModelState
from crowdclean.core.votes import Decisions, Mark, Vote
from crowdclean.storage import ArmModel, StoredStudy, TaskRecord, Transaction
from crowdclean.tasks import get_task_kind

_N_TOP_FEATURES = 8


class ScoreChange(NamedTuple):
    """A model's accuracy on one split, before and after a round."""

    split: str
    before: float
    after: float


@dataclass(frozen=True)
class Recap:
    """What one round did to the model of a worker's team.

    Attributes:
        round: The round's number.
        changes: The accuracy on the main split and then, if that is another, in domain.
        shared: The worker's marks in this round that the team's decision agrees with.
        not_shared: Their other marks in this round.
        vetoed_by_others: What the team vetoed in this round, and the worker had not marked.
        top_features: The features that the model now leans on most, strongest first.
    """

    round: int
    changes: list[ScoreChange]
    shared: list[Vote]
    not_shared: list[Vote]
    vetoed_by_others: list[str]
    top_features: list[str]


def recap_round(study: StoredStudy, worker_id: int) -> Recap | None:
    """Return the latest results since a worker's last task.

    There are none until that task's model is trained, and never any without `show_results`.
    """
    if not study.settings.crowd.show_results:
        return None
    with study.read() as transaction:
        task = transaction.tasks.find_of_worker(worker_id)
        model = _find_latest_model(transaction, task) if task else None
        if task is None or model is None:
            return None
        return _recap_model(study, transaction, model, task)


def _find_latest_model(transaction: Transaction, task: TaskRecord) -> ArmModel | None:
    """Return the task's model or, if the worker has let rounds go by, its latest descendant."""
    own = transaction.models.get_in_arm(task.model_id)
    descendants = []
    for model in transaction.models.find(ModelState.GROWN):
        if isinstance(model, ArmModel) and model.descends_from(own):
            descendants.append(model)
    return max(descendants, key=lambda model: model.round, default=None)


def _recap_model(
    study: StoredStudy, transaction: Transaction, model: ArmModel, task: TaskRecord
) -> Recap:
    assert model.parent_id is not None
    parent = transaction.models.get(model.parent_id)
    assert model.training_id is not None and parent.training_id is not None
    training_ids = {parent.id: parent.training_id, model.id: model.training_id}
    trainings = transaction.models.trainings
    scores = trainings.read_scores(training_ids)
    decisions = trainings.read_decisions(training_ids)
    summary = trainings.read_summaries({model.id: model.training_id})[model.id]

    changes = []
    for split in dict.fromkeys([study.settings.main_split, TEST]):
        before = scores[parent.id][split]["accuracy"]
        changes.append(ScoreChange(split, before, scores[model.id][split]["accuracy"]))

    marks = _read_marks(study, transaction, model, task)
    decided = decisions[model.id]
    newly_vetoed = set(decided.vetoed).difference(decisions[parent.id].vetoed)
    return Recap(
        round=model.round,
        changes=changes,
        shared=[vote for vote in marks if _is_shared(vote, decided)],
        not_shared=[vote for vote in marks if not _is_shared(vote, decided)],
        vetoed_by_others=sorted(newly_vetoed.difference(vote.feature for vote in marks)),
        top_features=list(summary.top_features)[:_N_TOP_FEATURES],
    )


def _read_marks(
    study: StoredStudy, transaction: Transaction, model: ArmModel, task: TaskRecord
) -> list[Vote]:
    """Return the task's vetoes and then its endorsements, if the model was trained on them."""
    votes = []
    for submission in transaction.tasks.read_model_submissions(model.id):
        if submission.task_id == task.id:
            votes = get_task_kind(study.settings).list_votes(submission)
    vetoes = [vote for vote in votes if vote.mark == Mark.VETO]
    return vetoes + [vote for vote in votes if vote.mark == Mark.ENDORSE]


def _is_shared(vote: Vote, decisions: Decisions) -> bool:
    if vote.mark == Mark.VETO:
        return vote.feature in decisions.vetoed
    return vote.feature in decisions.kept
