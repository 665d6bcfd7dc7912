"""A snapshot as plain values, from which it can be replayed without its database."""

from typing import Any

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import UNLABELLED
from crowdclean.storage.records import StudyRecord
from crowdclean.storage.trainings import Training


def record_study(snapshot: Snapshot) -> StudyRecord:
    """Return what had happened in the study by the snapshot's moment. It quotes no document."""
    study = snapshot.study
    trainings = _list_trainings(snapshot)
    training_ids = {training.id: training.id for training in trainings}
    with study.read() as transaction:
        contents = transaction.models.read_stored_contents(snapshot.models)
        scores = transaction.models.trainings.read_scores(training_ids)
        decisions = transaction.models.trainings.read_decisions(training_ids)
    return StudyRecord(
        name=study.name,
        simulated=study.simulated,
        state=snapshot.state,
        versions=study.versions,
        started_at=study.started_at,
        now=snapshot.now,
        models=snapshot.moment.models,
        contents=_drop_documents(contents),
        trainings=trainings,
        scores=scores,
        decisions=decisions,
        workers=list(snapshot.workers.values()),
        tasks=snapshot.tasks,
        answers={task_id: list(work.answers) for task_id, work in snapshot.submissions.items()},
        events=snapshot.events,
        probabilities=_list_original_probabilities(snapshot),
    )


def _list_original_probabilities(snapshot: Snapshot) -> dict[int, dict[str, list[list[float]]]]:
    original = snapshot.original
    if original is None or original.training_id is None:
        return {}
    by_split = {}
    for split in [*snapshot.settings.splits, UNLABELLED]:
        if original.id in snapshot.read_probabilities(split):
            by_split[split] = snapshot.read_probabilities(split)[original.id].tolist()
    return {original.training_id: by_split}


def _list_trainings(snapshot: Snapshot) -> list[Training]:
    """Return the trainings up to the last that the moment refers to. Others may be from later."""
    known = [model.training_id or 0 for model in snapshot.moment.models]
    known += [model.shown_training_id or 0 for model in snapshot.models.values()]
    with snapshot.study.read() as transaction:
        model_ids = [model.id for model in snapshot.moment.models]
        by_model = transaction.models.trainings.find(model_ids)
    last_id = max(known)
    trainings = []
    for own in by_model.values():
        trainings += [training for training in own if training.id <= last_id]
    return sorted(trainings)


def _drop_documents(value: Any) -> Any:
    """Return stored content in which each explanation only has its document's id."""
    if isinstance(value, list):
        return list(map(_drop_documents, value))
    if not isinstance(value, dict):
        return value
    if "document_id" in value and "document" in value:
        return value | {"document": None}
    return {key: _drop_documents(inner) for key, inner in value.items()}
