"""What a reader must know before relying on a study's result."""

from collections.abc import Iterator

from crowdclean.analysis import older_focus
from crowdclean.analysis.arm_models import describe_bias, describe_own_models
from crowdclean.analysis.dependence import describe_dependence
from crowdclean.analysis.effort import describe_effort
from crowdclean.analysis.flags import flag_tasks
from crowdclean.analysis.labelling.leading import list_leading
from crowdclean.analysis.model_workers import describe_model_workers
from crowdclean.analysis.rounds_together import describe_short_work
from crowdclean.analysis.shown_mistakes import describe_shown_mistakes
from crowdclean.analysis.simulated_crowd import describe_simulated_crowd
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.team import describe_team
from crowdclean.core.documents import TEST
from crowdclean.core.names import is_added_later, join_with_and, name_split
from crowdclean.core.states import ModelState, StudyState
from crowdclean.settings import Settings


def list_caveats(snapshot: Snapshot) -> list[str]:
    """Return the caveats that apply to a study, in sentences. The researcher's note comes last."""
    if snapshot.settings.recorded.labelling:  # It has no result of its own to qualify.
        return []
    caveats = [
        *_describe_reanalysis(snapshot),
        *describe_additions(snapshot.settings),
        *_describe_older_focus(snapshot),
        *_describe_simulation(snapshot),
        *_describe_design(snapshot),
        *describe_team(snapshot),
        *describe_effort(snapshot),
        *describe_short_work(snapshot),
        *describe_shown_mistakes(snapshot),
        *describe_own_models(snapshot.settings),
        *describe_dependence(snapshot),
        *describe_bias(snapshot),
        *describe_unfinished(snapshot),
        *_describe_exclusions(snapshot),
        *_describe_flagged_work(snapshot),
        *_describe_published_figures(snapshot.settings),
        *_describe_leaks(snapshot),
    ]
    if snapshot.settings.note:
        caveats.append(snapshot.settings.note)
    return caveats


def _describe_reanalysis(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.reanalysis:
        yield (
            f"A re-analysis of stored votes with {snapshot.reanalysis}. "
            "Workers saw the original explanations."
        )


def describe_additions(settings: Settings) -> Iterator[str]:
    """Yield a sentence if a replay has added a split or a gold standard."""
    names = [*settings.splits, *(gold.name for gold in settings.gold)]
    added = [f"“{name}”" for name in names if is_added_later(name)]
    if added:
        yield f"Not part of the design, and so only exploratory: {join_with_and(added)}."


def _describe_older_focus(snapshot: Snapshot) -> Iterator[str]:
    if not older_focus.list_older_arms(snapshot):
        return
    if snapshot.reanalysis:
        yield older_focus.REPLAYED_CAVEAT
    else:
        yield older_focus.STORED_CAVEAT


def _describe_simulation(snapshot: Snapshot) -> Iterator[str]:
    if not snapshot.study.simulated:
        return
    if snapshot.study.chat:
        yield from describe_model_workers(snapshot, snapshot.study.chat)
        return
    yield describe_simulated_crowd(snapshot)
    if snapshot.task_kind.simulated_rule:  # They use no list.
        return

    crowds = snapshot.settings.simulated_crowds
    known = [set(snapshot.lists[crowd.relevant]) for crowd in crowds if crowd.relevant]
    opening = "They share that list"
    if len({crowd.relevant for crowd in crowds}) > 1:
        opening = "Some of them share their list"
    for gold in snapshot.settings.gold:
        if gold.keep and set(snapshot.lists[gold.keep]) in known:
            yield (
                f"{opening} with the gold standard “{gold.name}”, so the two are not independent."
            )


def _describe_design(snapshot: Snapshot) -> Iterator[str]:
    if not snapshot.task_kind.needs_ood:  # Its result is not about any model's score.
        return
    settings = snapshot.settings
    if settings.splits == [TEST] and not list_leading(snapshot):
        yield (
            "The study has no out-of-domain set, "
            "so it cannot show which model does better in the real world."
        )
    if any(arm.show == TEST for arm in settings.arm):
        yield (
            "Workers saw some in-domain test documents, "
            "so in-domain scores are not strictly held out."
        )
    if settings.crowd.show_results and settings.n_rounds > 1 and not snapshot.study.simulated:
        yield (
            "Workers could see the scores and their team's decisions between rounds, and adapt "
            "their marks. So later scores are not strictly held out, nor votes independent."
        )


def describe_unfinished(snapshot: Snapshot) -> Iterator[str]:
    """Yield a sentence if some arm has not reached its end."""
    arms = snapshot.settings.arm
    unfinished = [f"“{arm.name}”" for arm in arms if not snapshot.is_finished(arm.name)]
    if not unfinished:
        return
    if snapshot.state is StudyState.CLOSED:
        yield f"The study was closed before the end of {join_with_and(unfinished)}."
    else:
        yield f"Unfinished, so figures may change: {join_with_and(unfinished)}."


def _describe_exclusions(snapshot: Snapshot) -> Iterator[str]:
    n_excluded = sum(bool(worker.exclusion) for worker in snapshot.workers.values())
    if n_excluded:
        yield f"Workers whom the researcher excluded: {n_excluded}. workers.csv marks them."
    if not snapshot.task_kind.retrains:
        return
    states = [model.state for model in snapshot.models.values()]
    n_discarded = states.count(ModelState.DISCARDED)
    if n_discarded:
        yield f"Models left out because of an exclusion or its undoing: {n_discarded}."
    n_affected = len(snapshot.affected & snapshot.scores.keys())
    if n_affected:
        yield (
            f"Models on which an exclusion has left a trace: {n_affected}. models.csv marks them."
        )


def _describe_flagged_work(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.study.simulated and not snapshot.study.chat:
        return  # The simulated crowd's habits are described already.
    flags = flag_tasks(snapshot)
    n_flagged = sum(task.id in flags for task in snapshot.used_tasks)
    if n_flagged:
        yield (
            f"Tasks in use that give nearly every {snapshot.modality.feature_noun} the same "
            f"answer: {n_flagged} of {len(snapshot.used_tasks)}. workers.csv flags them."
        )


def _describe_published_figures(settings: Settings) -> Iterator[str]:
    if any(gold.accuracy is not None for gold in settings.gold):
        yield (
            "A published figure is taken as exact; "
            "it cannot be paired on documents, and may come from other ones."
        )


def _describe_leaks(snapshot: Snapshot) -> Iterator[str]:
    for split, n_leaked in snapshot.study.n_leaked.items():
        if n_leaked:
            yield (
                f"Documents {name_split(split)} left out because they recur in training: "
                f"{n_leaked}."
            )
