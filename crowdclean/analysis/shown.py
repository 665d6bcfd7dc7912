"""What each worker was shown, in what order and when.

The rows come from the same methods of the task kind as its pages do, and from the same hiding.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.tables import name_task
from crowdclean.core.views import read_views
from crowdclean.explainers.display import show_list
from crowdclean.explainers.explanation import Explanation
from crowdclean.runner import get_task_seed, read_part
from crowdclean.settings import Arm, Wording
from crowdclean.storage import TaskRecord
from crowdclean.storage.tasks import REPEATED


class _TaskColumns(NamedTuple):
    arm: str
    round: int
    task: str
    worker: str
    used: bool
    started_at: str | None


class _DocumentColumns(NamedTuple):
    part: int
    position: int
    given_seconds: float | None
    viewed_seconds: float | None
    split: str
    document: str | None
    explained: str


class _FeatureColumns(NamedTuple):
    answer: str | None
    feature: str | None = None
    rank: int | None = None
    weight: float | None = None
    highlighted: bool | None = None


def tabulate_shown(snapshot: Snapshot) -> pd.DataFrame:
    """Return a row for each listed feature of each document of each task, in the order shown.

    A document without a list has one row. Tasks that were not sent or not used are here too.
    """
    wordings = {}
    for arm in snapshot.settings.arm:
        wordings[arm.name] = snapshot.settings.for_arm(arm.name).wording

    rows = []
    for task in snapshot.tasks:
        if task.remark == REPEATED:
            continue
        model = snapshot.models[task.model_id]
        arm = snapshot.settings.get_arm(model.arm)
        worker = snapshot.workers[task.worker_id].name
        is_used = task.id in snapshot.used_ids
        names = (name_task(snapshot, task), worker)
        of_task = _TaskColumns(arm.name, model.round, *names, is_used, _write_start(snapshot, task))
        for of_document, explanation in _list_documents(snapshot, arm, task):
            for of_feature in _list_features(snapshot, arm, wordings[arm.name], explanation):
                rows.append((*of_task, *of_document, *of_feature))
    columns = [*_TaskColumns._fields, *_DocumentColumns._fields, *_FeatureColumns._fields]
    types = {"rank": "Int64", "weight": "float64", "highlighted": "boolean"}
    types |= {"given_seconds": "float64", "viewed_seconds": "float64"}
    return pd.DataFrame(rows, columns=columns).astype(types)


def _list_documents(
    snapshot: Snapshot, arm: Arm, task: TaskRecord
) -> Iterator[tuple[_DocumentColumns, Explanation]]:
    """Yield the documents of the parts that the worker reached."""
    kind = snapshot.task_kind
    parent_id = snapshot.models[task.model_id].parent_id
    assert parent_id is not None
    open_until = task.submitted_at or max(task.expires_at, snapshot.now)
    views = read_views(task.draft, open_until - task.leased_at)

    for part, given_at in enumerate([task.leased_at, *task.parts_sent_at], 1):
        # A simulation's clock is made up, so it gives no times.
        given_seconds = None if snapshot.study.simulated else round(given_at - task.leased_at, 3)
        content = read_part(snapshot.study, task.model_id, part)
        splits = content.list_splits(arm)
        layout = kind.lay_out(content, get_task_seed(snapshot.study, task))
        for position, section in enumerate(layout, 1):
            times = (given_seconds, views.get((part, position)))
            for index in section:
                explanation = content.explanations[index]
                explained = kind.name_explained(content, index) or snapshot.models[parent_id].name
                document = (splits[index], explanation.document_id, explained)
                yield _DocumentColumns(part, position, *times, *document), explanation


def _list_features(
    snapshot: Snapshot, arm: Arm, wording: Wording, explanation: Explanation
) -> list[_FeatureColumns]:
    answer = None if "prediction" in arm.hidden else str(explanation.label) or None
    rows = []
    features = show_list(explanation, snapshot.classes, wording, arm=arm)
    for rank, (name, feature) in enumerate(features.items(), 1):
        weight = feature.weight if feature.strength else None
        rows.append(_FeatureColumns(answer, name, rank, weight, feature.is_highlighted))
    return rows or [_FeatureColumns(answer)]


def _write_start(snapshot: Snapshot, task: TaskRecord) -> str | None:
    if snapshot.study.simulated or not snapshot.is_dated:
        return None
    return datetime.fromtimestamp(task.leased_at, UTC).isoformat(timespec="milliseconds")
