"""Training every model again from the stored votes, under the same settings or other ones."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from crowdclean.analysis.affected import is_outdated
from crowdclean.analysis.moment import Moment
from crowdclean.analysis.older_focus import list_older_arms
from crowdclean.analysis.recording import record_study
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.answers import Submission
from crowdclean.core.documents import UNLABELLED
from crowdclean.core.errors import require_choice
from crowdclean.core.names import is_added_later
from crowdclean.core.states import ModelState
from crowdclean.core.values import ORIGINAL, Array
from crowdclean.core.votes import Decisions
from crowdclean.rounds.run import run_job
from crowdclean.runner.executors import Executor
from crowdclean.runner.history import assemble_job
from crowdclean.runner.start import restore_study
from crowdclean.settings import Settings, parse_settings
from crowdclean.settings.freezing import list_changes
from crowdclean.storage import ArmModel, BaselineModel, ModelRecord, StoredStudy
from crowdclean.storage.records import copy_into_memory
from crowdclean.storage.trainings import Training
from crowdclean.study.additions import add_later, require_replayable
from crowdclean.study.gold import require_sound_definition
from crowdclean.study.prepared import PreparedStudy

# These keys of an arm say what is done with the votes. The others say how the votes were
# collected, which a replay cannot change.
_CHANGEABLE_KEYS = ("effect", "aggregate", "embeddings", "weigh_documents")

_QUEUED = (ModelState.READY, ModelState.FAILED)


def change_arms(
    study: StoredStudy, changes: dict[str, Any], base: Settings | None = None
) -> Settings:
    """Return the study's settings, or those of `base`, with these keys changed in every arm.

    Changing the effect to "remove" also drops an arm's embeddings, which only "focus" can use.
    An arm's `marks` were fixed when the study began, so they do not follow a new effect.

    Raises:
        SettingsError: If a replay cannot change a key, or a value does not suit the study.
    """
    for key in changes:
        require_choice("setting that a replay can change", key, _CHANGEABLE_KEYS)
    if changes.get("effect") == "remove":
        changes = {"embeddings": None} | changes

    values = (base or study.settings).dump()
    values["arm"] = [arm | changes for arm in values["arm"]]
    settings = parse_settings(Settings, values, source="replay")
    require_replayable(settings, study.folder)
    return settings


def take_replay_keys(started: Settings, replayed: Settings) -> Settings:
    """Return a study's settings with the keys that a replay can change taken from other ones."""
    arms = []
    for arm, other in zip(started.arm, replayed.arm, strict=True):
        arms.append(arm.model_copy(update={key: getattr(other, key) for key in _CHANGEABLE_KEYS}))
    return started.model_copy(update={"arm": tuple(arms)})


def extend(
    snapshot: Snapshot,
    ood: Mapping[str, str | Path],
    gold: Sequence[Mapping[str, Any]],
    unlabelled: str | Path | None,
) -> tuple[Snapshot, PreparedStudy]:
    """Return a copy of the study in memory with what `add_later` adds. It has to be replayed."""
    study = add_later(restore_study(snapshot.study), ood, gold, unlabelled)
    prepared = PreparedStudy(study)
    for added in study.settings.gold[len(snapshot.settings.gold) :]:
        require_sound_definition(added, study.dataset, prepared.learner)
    extended = Snapshot(copy_into_memory(record_study(snapshot), study))
    extended.settings = take_replay_keys(study.settings, snapshot.settings)
    return extended, prepared


def replay(original: Snapshot, prepared: PreparedStudy, executor: Executor) -> Snapshot:
    """Return the results that a snapshot's votes give under the settings of `prepared`.

    They are marked as a re-analysis if those differ from the study's own, or if the stored results
    are known to come from an earlier method. The database is left as it is.
    """
    snapshot = Snapshot(original.study, _include_requeued(original))
    snapshot.settings = prepared.settings
    snapshot.reanalysis = _describe_changes(snapshot, original)
    shared = executor.share(prepared.warm_up())
    history = _ReplayHistory(snapshot)

    for batch in _list_batches(snapshot):
        futures = {}
        for model in batch:
            job = assemble_job(
                _choose_settings(snapshot, model), model, history, prepare_tasks=False
            )
            futures[model.id] = executor.submit(run_job, shared, job)
        for model_id, future in futures.items():
            snapshot.replace_result(model_id, future.result())
    return snapshot


def _choose_settings(snapshot: Snapshot, model: ModelRecord) -> Settings:
    if isinstance(model, BaselineModel) and not snapshot.settings.encoder:
        return snapshot.study.settings
    return snapshot.settings


def _include_requeued(snapshot: Snapshot) -> Moment:
    """Return the snapshot's moment, with the models that an exclusion has queued again as grown.

    Such a model has the first of its trainings until the replay replaces that.
    """
    own_ids = defaultdict(list)
    for task in snapshot.used_tasks:
        own_ids[task.model_id].append(task.id)
    models = []
    for model in snapshot.moment.models:
        trainings = snapshot.trainings[model.id]
        task_ids = {training.id: training.task_ids for training in trainings}
        has_same_work = task_ids.get(model.training_id or 0) == own_ids[model.id]
        keeps_children = snapshot.settings.crowd.together and model.training_id is not None
        if model.state in _QUEUED and (has_same_work or keeps_children):
            model = replace(model, state=ModelState.GROWN, error=None)
        models.append(model)
    return replace(snapshot.moment, models=models)


def _describe_changes(snapshot: Snapshot, original: Snapshot) -> str | None:
    """Return what differs from how the study began, such as "effect = 'focus'", if anything."""
    changes = set()
    changed_keys = list_changes(snapshot.study.settings, snapshot.settings)
    for location, (_, new_value) in changed_keys.items():
        key = location.split(".")[-1]
        changes.add(f"{key} = {new_value!r}")
    if list_older_arms(snapshot):
        changes.add("today's version of focus")
    if any(is_outdated(original, model) for model in original.scored):
        changes.add("workers' reliability learnt without the excluded work")
    if not changes:
        return None
    return ", ".join(sorted(changes))


def _list_batches(snapshot: Snapshot) -> list[Sequence[ModelRecord]]:
    """Return the models that need no votes, and then each round's. A batch trains in parallel."""
    without_votes: list[ModelRecord] = []
    for name, gold in snapshot.gold_models.items():
        if gold.id in snapshot.scores or is_added_later(name):
            without_votes.append(gold)
    for baseline in snapshot.scored_baselines:
        if not _can_stand(snapshot, baseline):
            without_votes.append(baseline)
    batches: list[Sequence[ModelRecord]] = [without_votes]
    if snapshot.settings.is_open_ended:  # Its steps depend only on the uncleaned model.
        return [*batches, snapshot.scored[:1], snapshot.scored[1:]]
    for _, models in groupby(snapshot.scored, lambda model: model.round):
        batches.append(list(models))
    return batches


def _can_stand(snapshot: Snapshot, baseline: BaselineModel) -> bool:
    """Return whether a baseline keeps its stored result, which then has to cover every split.

    The researcher's fitted model does, and so does an encoder that a re-analysis drops.
    """
    if snapshot.settings.encoder and baseline.baseline != ORIGINAL:
        return False
    splits = snapshot.settings.splits
    if snapshot.settings.data.unlabelled:
        splits = [*splits, UNLABELLED]
    return all(baseline.id in snapshot.read_probabilities(split) for split in splits)


class _ReplayHistory:
    """The stored answers, with the results of the models that have been replayed so far."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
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
        """Return the work that is in use in the model's arm, up to and including its round."""
        tasks = self._snapshot.list_used_tasks_until(model.arm, model.round)
        return [self._snapshot.submissions[task.id] for task in tasks]

    def list_trainings(self, model: ArmModel) -> list[Training]:
        """Return the model's stored trainings, oldest first."""
        return self._snapshot.trainings[model.id]
