"""Training every model again from the stored votes, under the same settings or other ones."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from crowdclean.analysis.older_focus import list_older_arms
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

# These keys of an arm say what is done with the votes. The others say how the votes were
# collected, which a replay cannot change.
_CHANGEABLE_KEYS = ("effect", "aggregate", "embeddings", "weigh_documents")


def change_arms(study: StoredStudy, changes: dict[str, Any]) -> Settings:
    """Return the study's settings with these keys changed in every arm.

    Changing the effect to "remove" also drops an arm's embeddings, which only "focus" can use.
    An arm's `marks` were fixed when the study began, so they do not follow a new effect.

    Raises:
        SettingsError: If a replay cannot change a key, or a value does not suit the study.
    """
    for key in changes:
        require_choice("setting that a replay can change", key, _CHANGEABLE_KEYS)
    if changes.get("effect") == "remove":
        changes = {"embeddings": None} | changes

    values = study.settings.dump()
    values["arm"] = [arm | changes for arm in values["arm"]]
    settings = parse_settings(Settings, values, source="replay")
    require_suitable(settings, study.folder, "replay")
    return settings


def replay(study: StoredStudy, prepared: PreparedStudy, executor: Executor) -> Snapshot:
    """Return the results that the stored votes give under the settings of `prepared`.

    The snapshot is marked as a re-analysis if those differ from the study's own, or if the study
    began under an earlier version of `focus`. The database is left as it is.
    """
    snapshot = Snapshot(study)
    snapshot.settings = prepared.settings
    snapshot.reanalysis = _describe_changes(snapshot)
    shared = executor.share(prepared.warm_up())
    history = _ReplayHistory(snapshot)

    for batch in _list_batches(snapshot):
        futures = {}
        for model in batch:
            job = assemble_job(snapshot.settings, model, history, prepare_tasks=False)
            futures[model.id] = executor.submit(run_job, shared, job)
        for model_id, future in futures.items():
            snapshot.replace_result(model_id, future.result())
    return snapshot


def _describe_changes(snapshot: Snapshot) -> str | None:
    """Return what differs from how the study began, such as "effect = 'focus'", if anything."""
    changes = set()
    for location, (_, new_value) in snapshot.study.settings.list_changes(snapshot.settings).items():
        key = location.split(".")[-1]
        changes.add(f"{key} = {new_value!r}")
    if list_older_arms(snapshot):
        changes.add("today's version of focus")
    if not changes:
        return None
    return ", ".join(sorted(changes))


def _list_batches(snapshot: Snapshot) -> list[Sequence[ModelRecord]]:
    """Return the models that need no votes, and then each round's. A batch trains in parallel."""
    without_votes: list[ModelRecord] = list(snapshot.scored_gold.values())
    if snapshot.settings.encoder:  # If a re-analysis drops it, the stored baseline stands.
        without_votes += snapshot.scored_baselines
    batches: list[Sequence[ModelRecord]] = [without_votes]
    for _, models in groupby(snapshot.scored, lambda model: model.round):
        batches.append(list(models))
    return batches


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
        """Return the decisions of a model that has been replayed."""
        return self._snapshot.decisions[model_id]

    def get_uncleaned_probabilities(self, model: ArmModel) -> Array:
        """Return the probabilities on the main split of the root of the model's tree."""
        models_by_path = self._snapshot.rounds[model.arm, 0]
        (root,) = models_by_path[0]
        split = self._snapshot.settings.main_split
        return self._snapshot.read_probabilities(split)[root.id]

    def list_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the accepted work of the model's own workers."""
        return self._by_model[model.id]

    def list_arm_submissions(self, model: ArmModel) -> list[Submission]:
        """Return the work from which the workers' reliability was learnt at the time.

        If the model was first trained by majority vote, there is none. Then all of the arm's work
        up to the model's round is used.
        """
        task_ids = self._bases[model.id]
        if not task_ids:
            tasks = self._snapshot.list_used_tasks_until(model.arm, model.round)
            task_ids = [task.id for task in tasks]
        return [self._snapshot.submissions[task_id] for task_id in task_ids]
