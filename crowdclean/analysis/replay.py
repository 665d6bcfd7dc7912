"""Growing every model again from the stored votes, under the same settings or other ones."""

from collections import defaultdict
from itertools import chain, groupby
from typing import Any

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import require_choice
from crowdclean.core.votes import Vote
from crowdclean.rounds.job import Job
from crowdclean.rounds.run import run_job
from crowdclean.runner.executors import Executor
from crowdclean.settings import Settings, parse_settings
from crowdclean.storage import GOLD, ModelRecord, StoredStudy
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
    snapshot, shared = Snapshot(study), executor.share(prepared.prepare())
    changes = {
        f"{key.split('.')[-1]} = {new!r}"
        for key, (_, new) in study.settings.list_changes(prepared.settings).items()
    }
    snapshot.settings = prepared.settings
    snapshot.reanalysis = ", ".join(sorted(changes)) or None
    snapshot.probabilities = {split: {} for split in prepared.settings.splits}
    with study.read() as transaction:
        bases = transaction.models.read_bases(snapshot.scores)
    for _, models in groupby(snapshot.scored, lambda model: model.round):
        futures = {
            model.id: executor.submit(run_job, shared, _make_job(snapshot, model, bases[model.id]))
            for model in models
        }
        for key, future in futures.items():
            result = future.result()
            assert result.portrait
            snapshot.scores[key], snapshot.judgements[key], snapshot.portraits[key] = (
                result.scores,
                result.judgements,
                result.portrait,
            )
            for split, probabilities in result.probabilities.items():
                snapshot.probabilities[split][key] = probabilities
    return snapshot


def _make_job(snapshot: Snapshot, model: ModelRecord, basis: list[int]) -> Job:
    if model.parent_id is None:
        return Job(None if model.arm == GOLD else model.arm, model.path, make_sheets=False)
    votes: dict[int, list[Vote]] = defaultdict(list)
    for task in snapshot.used_tasks:
        if (
            owner := snapshot.models[task.model_id]
        ).arm == model.arm and owner.round <= model.round:
            votes[owner.id] += snapshot.votes[task.id]
    # Reliability is learnt from the tasks that it was learnt from at the time, or else from all up to this round.
    learns = snapshot.settings.get_arm(model.arm).learns_reliability
    evidence = [snapshot.votes[task] for task in basis] or votes.values()
    root = snapshot.groups[model.arm, 0][0][0]
    return Job(
        model.arm,
        model.path,
        model.round,
        inherited=snapshot.judgements[model.parent_id],
        votes=tuple(votes[model.id]),
        arm_votes=tuple(chain(*evidence)) if learns else (),
        baseline=snapshot.probabilities[snapshot.settings.main_split][root.id],
        make_sheets=False,
    )
