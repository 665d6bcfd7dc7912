"""What happened in a study, as plain values, and a copy of the study in memory made from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlalchemy import Table

from crowdclean.core.states import StudyState
from crowdclean.core.values import Scores
from crowdclean.core.votes import Decisions
from crowdclean.storage import schema
from crowdclean.storage.engine import IN_MEMORY
from crowdclean.storage.events import Event
from crowdclean.storage.model_records import ModelRecord
from crowdclean.storage.queries import to_json
from crowdclean.storage.store import Store
from crowdclean.storage.stored_study import StoredStudy, Transaction
from crowdclean.storage.tasks import TaskRecord
from crowdclean.storage.trainings import Training
from crowdclean.storage.workers import WorkerRecord
from crowdclean.study.loading import Study

# The columns that only some sorts of model fill in.
_BLANK_MODEL = dict.fromkeys(["arm", "path", "gold", "baseline", "parent_id", "shown_training_id"])
_BLANK_MODEL_NUMBERS = {"edition": 0, "round": 0}


@dataclass(frozen=True)
class StudyRecord:
    """All that a replay needs beside the settings and the data. Ids are those of the database.

    Attributes:
        name: The study's name in its database.
        simulated: Whether its workers were simulated.
        state: Whether it was running, paused or closed.
        versions: Those of the libraries, and of `focus`, when it started.
        started_at: When it started, in seconds. It is 0 if the record holds no dates.
        now: The time at which it stood as recorded here.
        models: All models, parents first.
        contents: What each model's workers were shown, by its id, without the documents themselves.
        trainings: What the models were trained on, oldest first.
        scores: The scores of each training, by its id.
        decisions: The decisions of each training, by its id.
        workers: All workers.
        tasks: All tasks.
        answers: The question, item and value of each answer, by the id of its task.
        events: What the researcher did.
        probabilities: Those of the researcher's fitted model, which cannot be trained again: by
            the id of its training, and then by split.
    """

    name: str
    simulated: bool
    state: StudyState
    versions: dict[str, str]
    started_at: float
    now: float
    models: list[ModelRecord]
    contents: dict[int, Any]
    trainings: list[Training]
    scores: dict[int, Scores]
    decisions: dict[int, Decisions]
    workers: list[WorkerRecord]
    tasks: list[TaskRecord]
    answers: dict[int, list[tuple[str, str, Any]]]
    events: list[Event]
    probabilities: dict[int, dict[str, list[list[float]]]] = field(default_factory=dict)


def copy_into_memory(record: StudyRecord, study: Study) -> StoredStudy:
    """Return the recorded study in a database that has no file, for a replay to read.

    Its models have no probabilities until they are trained again. A gold standard that the record
    lacks gets an untrained model.
    """
    store = Store(IN_MEMORY, clock=lambda: record.now)
    with store.add_study(
        record.name,
        study.settings,
        study.dataset,
        folder=study.folder,
        hashes=study.hashes,
        simulated=record.simulated,
    ) as transaction:
        transaction.update_study(
            state=record.state, versions=record.versions, started_at=record.started_at
        )
        _add_models(transaction, record)
        _add_work(transaction, record)
        recorded = {getattr(model, "gold", None) for model in record.models}
        for gold in study.settings.trained_gold:
            if gold.name not in recorded:
                transaction.models.add_gold(gold.name)
    return store.get_study(record.name)


def _add_models(transaction: Transaction, record: StudyRecord) -> None:
    models = []
    for model in record.models:
        content = {"content": record.contents.get(model.id)}
        models.append(_BLANK_MODEL | _BLANK_MODEL_NUMBERS | vars(model) | content)
    _insert(transaction, schema.models, models)

    trainings = []
    for training in record.trainings:
        decisions = to_json(record.decisions[training.id])
        results = {"scores": record.scores[training.id], "decisions": decisions}
        trainings.append(training._asdict() | results)
    _insert(transaction, schema.trainings, trainings)
    for training_id, by_split in record.probabilities.items():
        for split, rows in by_split.items():
            transaction.models.trainings.add_probabilities(training_id, split, np.array(rows))


def _add_work(transaction: Transaction, record: StudyRecord) -> None:
    _insert(transaction, schema.workers, map(vars, record.workers))
    _insert(transaction, schema.tasks, map(vars, record.tasks))
    _insert(transaction, schema.events, map(vars, record.events))
    answers = []
    for task_id, given in record.answers.items():
        for question, item, value in given:
            answers.append({"task_id": task_id, "question": question, "item": item, "value": value})
    _insert(transaction, schema.answers, answers)


def _insert(transaction: Transaction, table: Table, rows: Iterable[dict[str, Any]]) -> None:
    of_study = {"study_id": transaction.study_id} if "study_id" in table.c else {}
    complete = []
    for row in rows:
        complete.append({name: row[name] for name in row if name in table.c} | of_study)
    if complete:
        transaction.connection.execute(table.insert(), complete)
