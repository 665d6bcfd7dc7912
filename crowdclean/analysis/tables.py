"""A study's models, predictions, tasks and votes as plain tables."""

import numpy as np
import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.answers import Answer
from crowdclean.storage import GoldModel, ModelRecord, TaskRecord


def name_task(snapshot: Snapshot, task: TaskRecord) -> str:
    return f"{snapshot.workers[task.worker_id].name}-{task.number}"


def tabulate_models(snapshot: Snapshot) -> pd.DataFrame:
    rows = []
    for model in snapshot.models.values():
        decisions = snapshot.decisions.get(model.id)
        counts = (len(decisions.vetoed), len(decisions.kept)) if decisions else (None, None)
        parent = snapshot.models[model.parent_id].name if model.parent_id else None
        rows.append((model.arm, model.round, model.name, parent, *counts, model.state.value))
    table = pd.DataFrame(
        rows, columns=["arm", "round", "model", "parent", "n_vetoed", "n_kept", "state"]
    )
    return table.astype({"n_vetoed": "Int64", "n_kept": "Int64"})


def tabulate_scores(snapshot: Snapshot) -> pd.DataFrame:
    rows = [
        (*_locate(model), model.name, split, metric, value)
        for model in snapshot.all_scored
        for split, scores in snapshot.scores[model.id].items()
        for metric, value in scores.items()
    ]
    return pd.DataFrame(rows, columns=["arm", "round", "model", "split", "metric", "value"])


def tabulate_predictions(snapshot: Snapshot) -> pd.DataFrame:
    parts, models = [], snapshot.all_scored
    for split, labels in snapshot.labels.items() if models else ():
        probabilities = [snapshot.read_probabilities(split)[model.id] for model in models]
        documents = np.tile(np.arange(len(labels)), len(models))
        part = {
            "model": pd.Categorical.from_codes(
                np.arange(len(models)).repeat(len(labels)), [model.name for model in models]
            ),
            "split": split,
            "document": pd.Categorical.from_codes(documents, list(labels)),
            "label": pd.Categorical.from_codes(snapshot.truth[split][documents], snapshot.classes),
            "predicted": pd.Categorical.from_codes(
                np.concatenate([p.argmax(axis=1) for p in probabilities]), snapshot.classes
            ),
            "probability": np.concatenate([p.max(axis=1) for p in probabilities]).round(6),
        }
        parts.append(pd.DataFrame(part))
    columns = ["model", "split", "document", "label", "predicted", "probability"]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)


def tabulate_tasks(snapshot: Snapshot) -> pd.DataFrame:
    rows, used = [], {task.id for task in snapshot.used_tasks}
    for task in snapshot.tasks:
        model = snapshot.models[task.model_id]
        worker = snapshot.workers[task.worker_id]
        seconds = None if task.duration_seconds is None else round(task.duration_seconds, 1)
        about = (task.state.value, task.id in used, seconds, task.remark)
        rows.append(
            (model.arm, model.round, name_task(snapshot, task), worker.name, model.name, *about)
        )
    return pd.DataFrame(
        rows,
        columns=["arm", "round", "task", "worker", "model", "state", "used", "seconds", "remark"],
    )


def tabulate_votes(snapshot: Snapshot) -> pd.DataFrame:
    submitted = [task for task in snapshot.tasks if task.is_submitted]
    rows = [
        (name, *vote[1:])
        for task in submitted
        for name in [name_task(snapshot, task)]
        for vote in snapshot.list_votes(task)
    ]
    votes = pd.DataFrame(rows, columns=["task", "feature", "vote"]).merge(
        tabulate_tasks(snapshot), on="task"
    )
    return votes[["arm", "round", "task", "worker", "feature", "vote", "model", "used"]]


def tabulate_answers(snapshot: Snapshot) -> pd.DataFrame:
    """Return every stored answer, used or not, as the worker gave it."""
    rows = []
    for task in snapshot.tasks:
        if task.is_submitted:
            name = name_task(snapshot, task)
            rows += [(name, *answer) for answer in snapshot.submissions[task.id].answers]
    answers = pd.DataFrame(rows, columns=["task", *Answer._fields])
    answers = answers.merge(tabulate_tasks(snapshot), on="task")
    return answers[["arm", "round", "task", "worker", *Answer._fields, "model", "used"]]


def _locate(model: ModelRecord) -> tuple[str | None, int]:
    """Return a model's arm and round. A gold standard has no arm."""
    if isinstance(model, GoldModel):
        return None, 0
    return model.arm, model.round


def count_confusion(snapshot: Snapshot, model: ModelRecord, split: str) -> list[list[int]]:
    """Documents by true class (rows) and predicted class (columns)."""
    n_classes = len(snapshot.classes)
    predicted = snapshot.read_probabilities(split)[model.id].argmax(axis=1)
    counts = np.bincount(snapshot.truth[split] * n_classes + predicted, minlength=n_classes**2)
    return list(counts.reshape(n_classes, n_classes).tolist())
