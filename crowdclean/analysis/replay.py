"""Growing every model again from the stored votes, under the same settings or other ones."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.answers import Submission
from crowdclean.core.errors import require_choice
from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions
from crowdclean.rounds.run import run_job
from crowdclean.runner.executors import Executor
from crowdclean.runner.history import assemble_job
from crowdclean.settings import Settings, parse_settings
from crowdclean.storage import ArmModel, ModelRecord, StoredStudy
from crowdclean.study.loading import require_suitable
from crowdclean.study.prepared import PreparedStudy


def change_arms(study: StoredStudy, changes: dict[str, Any]) -> Settings:
    """The study's settings with these keys changed in every arm."""
    for key in changes:
        require_choice(
            "setting that a replay can change",
            key,
            ("effect", "aggregate", "embeddings", "weigh_documents"),
        )
    implied = {"embeddings": None} if changes.get("effect") == "remove" else {}
    given = study.settings.dump()
    settings = parse_settings(
        Settings,
        given | {"arm": [arm | implied | changes for arm in given["arm"]]},
        source="replay",
    )
    require_suitable(settings, study.folder, "replay")
    return settings


def replay(study: StoredStudy, prepared: PreparedStudy, executor: Executor) -> Snapshot:
    """The results that the stored votes give under the prepared's settings. The database is left as it is."""
    snapshot, shared = Snapshot(study), executor.share(prepared.warm_up())
    changes = {
        f"{key.split('.')[-1]} = {new!r}"
        for key, (_, new) in study.settings.list_changes(prepared.settings).items()
    }
    snapshot.settings = prepared.settings
    snapshot.reanalysis = ", ".join(sorted(changes)) or None
    history = _ReplayHistory(snapshot)
    batches: list[Sequence[ModelRecord]] = [list(snapshot.scored_gold.values())]
    for _, models in groupby(snapshot.scored, lambda model: model.round):
        batches.append(list(models))
    for batch in batches:
        futures = {}
        for model in batch:
            job = assemble_job(snapshot.settings, model, history, prepare_tasks=False)
            futures[model.id] = executor.submit(run_job, shared, job)
        for model_id, future in futures.items():
            snapshot.replace_result(model_id, future.result())
    return snapshot


class _ReplayHistory:
    """The stored answers, with the results of the models that have been replayed so far."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        with snapshot.study.read() as transaction:
            self._bases = transaction.models.read_bases(snapshot.scores)
        self._by_model: dict[int, list[Submission]] = defaultdict(list)
        for task in snapshot.used_tasks:
            self._by_model[task.model_id].append(snapshot.submissions[task.id])

    def get_decisions(self, model_id: int) -> Decisions:
        return self._snapshot.decisions[model_id]

    def get_uncleaned_probabilities(self, model: ArmModel) -> Array:
        root = self._snapshot.rounds[model.arm, 0][0][0]
        return self._snapshot.read_probabilities(self._snapshot.settings.main_split)[root.id]

    def list_submissions(self, model: ArmModel) -> list[Submission]:
        return self._by_model[model.id]

    def list_arm_submissions(self, model: ArmModel) -> list[Submission]:
        """Use the tasks that reliability was learnt from at the time, or else all so far."""
        task_ids = self._bases[model.id]
        if not task_ids:
            for task in self._snapshot.list_used_tasks(model.arm):
                if self._snapshot.models[task.model_id].round <= model.round:
                    task_ids.append(task.id)
        return [self._snapshot.submissions[task_id] for task_id in task_ids]
