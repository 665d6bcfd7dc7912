"""A study's models, predictions, tasks and votes as plain tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdclean.analysis.flags import flag_tasks
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.answers import Answer
from crowdclean.core.states import TaskState
from crowdclean.storage import ArmModel, GoldModel, ModelRecord, TaskRecord

_PREDICTION_COLUMNS = ["model", "split", "document", "label", "predicted", "probability"]


class _ModelRow(NamedTuple):
    arm: str
    round: int
    model: str
    parent: str | None
    n_vetoed: int | None
    n_kept: int | None
    state: str
    n_endorsed: int | None = None
    n_unmarked: int | None = None


class _ScoreRow(NamedTuple):
    arm: str | None
    round: int
    model: str
    split: str
    metric: str
    value: float


class _TaskRow(NamedTuple):
    arm: str
    round: int
    task: str
    worker: str
    model: str
    state: str
    used: bool
    seconds: float | None
    remark: str | None


def tabulate_models(snapshot: Snapshot) -> pd.DataFrame:
    """Return every model of the arms, trained or not, in order of round and path.

    `n_vetoed` and `n_kept` include what a model inherits. They are missing unless it is trained.
    So are `n_endorsed` and `n_unmarked`, which also need an arm with three answers.
    """
    rows = [_describe_model(snapshot, model) for model in snapshot.models.values()]
    table = pd.DataFrame(rows, columns=_ModelRow._fields)
    table["affected_by_exclusion"] = [model_id in snapshot.affected for model_id in snapshot.models]
    return table.astype(dict.fromkeys(["n_vetoed", "n_kept", "n_endorsed", "n_unmarked"], "Int64"))


def _describe_model(snapshot: Snapshot, model: ArmModel) -> _ModelRow:
    parent = None
    if model.parent_id is not None:
        parent = snapshot.models[model.parent_id].name

    n_vetoed = n_kept = None
    decisions = snapshot.decisions.get(model.id)
    if decisions is not None:
        n_vetoed = len(decisions.vetoed)
        n_kept = len(decisions.kept)
    state = model.state.value
    row = _ModelRow(model.arm, model.round, model.name, parent, n_vetoed, n_kept, state)
    if decisions is None or not snapshot.settings.get_arm(model.arm).can_endorse:
        return row
    return row._replace(n_endorsed=n_kept, n_unmarked=len(decisions.unmarked))


def tabulate_scores(snapshot: Snapshot) -> pd.DataFrame:
    """Return every score of every model. The gold standards come first, with no arm and round 0."""
    rows = []
    for model in snapshot.all_scored:
        arm, round = _find_arm_and_round(model)
        for split, scores in snapshot.scores[model.id].items():
            for metric, value in scores.items():
                rows.append(_ScoreRow(arm, round, model.name, split, metric, value))
    return pd.DataFrame(rows, columns=_ScoreRow._fields)


def _find_arm_and_round(model: ArmModel | GoldModel) -> tuple[str | None, int]:
    if isinstance(model, GoldModel):
        return None, 0
    return model.arm, model.round


def tabulate_predictions(snapshot: Snapshot) -> pd.DataFrame:
    """Return what every `featured` model predicts for every held-out document.

    `label` is the true class, and `probability` is that of the predicted class. The rows go split
    by split, and within a split model by model.
    """
    if not snapshot.all_scored:
        return pd.DataFrame(columns=_PREDICTION_COLUMNS)
    parts = [_tabulate_split_predictions(snapshot, split) for split in snapshot.labels]
    return pd.concat(parts, ignore_index=True)


def _tabulate_split_predictions(snapshot: Snapshot, split: str) -> pd.DataFrame:
    """Build whole columns from codes, because a large study has millions of predictions."""
    models = snapshot.featured
    model_names = [model.name for model in models]
    document_ids = list(snapshot.labels[split])
    model_codes = np.repeat(np.arange(len(models)), len(document_ids))
    document_codes = np.tile(np.arange(len(document_ids)), len(models))
    true_codes = snapshot.truth[split][document_codes]

    probabilities = snapshot.read_probabilities(split)
    predicted_codes = []
    highest = []
    for model in models:
        predicted_codes.append(probabilities[model.id].argmax(axis=1))
        highest.append(probabilities[model.id].max(axis=1))

    columns = {
        "model": pd.Categorical.from_codes(model_codes, model_names),
        "split": split,
        "document": pd.Categorical.from_codes(document_codes, document_ids),
        "label": pd.Categorical.from_codes(true_codes, snapshot.classes),
        "predicted": pd.Categorical.from_codes(np.concatenate(predicted_codes), snapshot.classes),
        "probability": np.concatenate(highest).round(6),
    }
    return pd.DataFrame(columns)


def count_confusion(snapshot: Snapshot, model: ModelRecord, split: str) -> list[list[int]]:
    """Return a confusion matrix: a row for each true class, a column for each predicted one."""
    n_classes = len(snapshot.classes)
    predicted = snapshot.read_probabilities(split)[model.id].argmax(axis=1)
    cells = snapshot.truth[split] * n_classes + predicted
    counts = np.bincount(cells, minlength=n_classes**2)
    return list(counts.reshape(n_classes, n_classes).tolist())


def tabulate_tasks(snapshot: Snapshot) -> pd.DataFrame:
    """Return every task that was handed out, oldest first.

    `used` says whether its answers count in the results. `seconds` runs from the worker's first
    sight of it until it was sent, and is missing if it never was.
    """
    flags = flag_tasks(snapshot)
    table = _tabulate_task_records(snapshot)
    return table.assign(flag=[flags.get(task.id) for task in snapshot.tasks])


def _tabulate_task_records(snapshot: Snapshot) -> pd.DataFrame:
    rows = []
    for task in snapshot.tasks:
        model = snapshot.models[task.model_id]
        seconds = task.duration_seconds
        if seconds is not None:
            seconds = round(seconds, 1)
        row = _TaskRow(
            arm=model.arm,
            round=model.round,
            task=name_task(snapshot, task),
            worker=snapshot.workers[task.worker_id].name,
            model=model.name,
            state=task.state.value,
            used=task.id in snapshot.used_ids,
            seconds=seconds,
            remark=explain_disuse(snapshot, task),
        )
        rows.append(row)
    return pd.DataFrame(rows, columns=_TaskRow._fields)


def explain_disuse(snapshot: Snapshot, task: TaskRecord) -> str | None:
    """Return why a task is not used or, if it is, any other remark on it."""
    if task.state is TaskState.EXCLUDED:
        return snapshot.workers[task.worker_id].exclusion
    if task.state is TaskState.DISPLACED:
        return "its slot went back to earlier work"
    if task.state is TaskState.ACCEPTED and task.id not in snapshot.used_ids:
        return "its model was discarded"
    return task.remark


def tabulate_votes(snapshot: Snapshot) -> pd.DataFrame:
    """Return every stored answer, used or not, as a vote to veto, endorse or keep a feature."""
    rows = []
    for name, task in _find_submitted_tasks(snapshot).items():
        for vote in snapshot.list_votes(task):
            rows.append((name, vote.feature, vote.mark))
    return _join_with_tasks(snapshot, rows, ["feature", "vote"])


def tabulate_answers(snapshot: Snapshot) -> pd.DataFrame:
    """Return every stored answer, used or not, as the worker gave it."""
    rows = []
    for name, task in _find_submitted_tasks(snapshot).items():
        for answer in snapshot.submissions[task.id].answers:
            rows.append((name, *answer))
    return _join_with_tasks(snapshot, rows, Answer._fields)


def _find_submitted_tasks(snapshot: Snapshot) -> dict[str, TaskRecord]:
    """Return the tasks that were sent, by name."""
    return {name_task(snapshot, task): task for task in snapshot.tasks if task.is_submitted}


def name_task(snapshot: Snapshot, task: TaskRecord) -> str:
    """Return a name such as "w0007-2", for the second task of the seventh worker."""
    return f"{snapshot.workers[task.worker_id].name}-{task.number}"


def _join_with_tasks(
    snapshot: Snapshot, rows: Sequence[tuple[object, ...]], columns: Sequence[str]
) -> pd.DataFrame:
    """Add what is known of each row's task. A row holds the task's name, and then the columns."""
    table = pd.DataFrame(rows, columns=["task", *columns])
    table = table.merge(_tabulate_task_records(snapshot), on="task")
    return table[["arm", "round", "task", "worker", *columns, "model", "used"]]
