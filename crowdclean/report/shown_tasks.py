"""What one worker did in one task, as the pages on models, workers and features show it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.tables import explain_disuse
from crowdclean.core.states import TaskState
from crowdclean.core.votes import Mark
from crowdclean.runner import read_content
from crowdclean.storage import ArmModel, TaskRecord


@dataclass(frozen=True)
class ShownTask:
    """One task with its votes or, if it asks for none, its other answers.

    Attributes:
        task: Its record.
        worker: The pseudonym of its worker.
        model: The model that it is for.
        is_used: Whether it counts in the results.
        standing: That in words, with the reason if it does not.
        can_endorse: Whether its worker had three answers.
        marks: The mark on each feature, in alphabetical order. Empty until it is sent.
        account: What the worker did, in words, once a task without marks is sent.
        is_batch: Whether it is a batch of a list's marks, in which "keep" takes a mark back.
    """

    task: TaskRecord
    worker: str
    model: ArmModel
    is_used: bool
    standing: str
    can_endorse: bool
    marks: dict[str, str]
    account: str
    is_batch: bool

    def list_marked(self, mark: str) -> list[str]:
        """Return the features that got this mark."""
        return [feature for feature, given in self.marks.items() if given == mark]

    def name_mark(self, mark: str) -> str:
        """Return what the worker did by giving this mark, such as "vetoed"."""
        if mark == Mark.VETO:
            return "vetoed"
        if mark == Mark.ENDORSE:
            return "endorsed"
        if self.is_batch:
            return "took back"
        return "left unmarked" if self.can_endorse else "kept"


def show_tasks(snapshot: Snapshot, tasks: Iterable[TaskRecord]) -> list[ShownTask]:
    """Return the work in each of these tasks, in their order."""
    described = []
    for task in tasks:
        model = snapshot.models[task.model_id]
        votes = snapshot.list_votes(task) if task.is_submitted else []
        work = ShownTask(
            task=task,
            worker=snapshot.workers[task.worker_id].name,
            model=model,
            is_used=task.id in snapshot.used_ids,
            standing=_write_standing(snapshot, task),
            can_endorse=snapshot.settings.get_arm(model.arm).can_endorse,
            marks={vote.feature: vote.mark for vote in votes},
            account=_recount(snapshot, task),
            is_batch=snapshot.settings.is_open_ended,
        )
        described.append(work)
    return described


def show_tasks_by_model(snapshot: Snapshot) -> dict[int, list[ShownTask]]:
    """Return the work for each model that has had a task, by the model's id."""
    by_model = defaultdict(list)
    for work in show_tasks(snapshot, snapshot.tasks):
        by_model[work.model.id].append(work)
    return dict(by_model)


def list_voters(all_work: Iterable[ShownTask]) -> dict[str, dict[str, list[str]]]:
    """Return the workers behind the votes in use, by feature and then by mark.

    The features with the most vetoes come first, and otherwise they are in alphabetical order.
    """
    voters: dict[str, dict[str, list[str]]] = defaultdict(lambda: {mark: [] for mark in Mark})
    for work in all_work:
        if work.is_used:
            for feature, mark in work.marks.items():
                voters[feature][mark].append(work.worker)
    features = sorted(voters, key=lambda feature: (-len(voters[feature][Mark.VETO]), feature))
    return {feature: voters[feature] for feature in features}


def _recount(snapshot: Snapshot, task: TaskRecord) -> str:
    if snapshot.task_kind.retrains or not task.is_submitted:
        return ""
    content = read_content(snapshot.study, task.model_id)
    return snapshot.task_kind.recount_answers(content, snapshot.submissions[task.id])


def _write_standing(snapshot: Snapshot, task: TaskRecord) -> str:
    if task.id in snapshot.used_ids:
        return "in use"
    if task.is_held(snapshot.now):
        return "under way"
    remark = explain_disuse(snapshot, task)
    if task.state is TaskState.EXCLUDED:
        remark = f"excluded, {remark}"
    if task.is_submitted:
        return f"not used: {remark or task.state}"
    return f"not sent: {remark or 'the lease ended'}"
