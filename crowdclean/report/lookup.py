"""Looking up any word or column: where it occurs, who judged it, and what came of that."""

from dataclasses import dataclass
from difflib import get_close_matches

from crowdclean.analysis.occurrences import index_training
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.shown_tasks import ShownTask, show_tasks
from crowdclean.runner import read_content
from crowdclean.storage import ArmModel

_MOST_ENTRIES = 10
_N_SUGGESTIONS = 5


@dataclass(frozen=True)
class ArmEntry:
    """What became of a feature in one arm of a cleaning study.

    Attributes:
        votes: The tasks that have a vote on it, used or not.
        n_models: The arm's trained models after round 0.
        n_vetoing: How many of them veto it.
        first_vetoing: Those that veto it while their parent does not.
    """

    votes: list[ShownTask]
    n_models: int
    n_vetoing: int
    first_vetoing: list[ArmModel]


@dataclass(frozen=True)
class Entry:
    """What a study knows of one feature.

    Attributes:
        feature: Its name, as the models spell it.
        n_documents: How many training documents have it, by class.
        gold: For each gold standard with a list, whether that removes it.
        arms: In a cleaning study, its fate in each arm.
        showings: In any other study, each sent task in which it was among the reasons, with
            the models whose reason it was.
    """

    feature: str
    n_documents: dict[str, int]
    gold: dict[str, bool]
    arms: dict[str, ArmEntry]
    showings: list[tuple[ShownTask, list[str]]]


@dataclass(frozen=True)
class Lookup:
    """The answer to what a researcher typed.

    Attributes:
        entries: The first few features that it names, whatever its case and separators.
        n_more: How many more it names.
        suggestions: If it names none, the features that are spelt most like it.
    """

    entries: list[Entry]
    n_more: int
    suggestions: list[str]


def look_up(snapshot: Snapshot, typed: str) -> Lookup:
    """Return what the study knows of the features that this text names."""
    sent = show_tasks(snapshot, [task for task in snapshot.tasks if task.is_submitted])
    known = set(index_training(snapshot.study).rows)
    for work in sent:
        known.update(_list_shown(snapshot, work))

    named = [typed]
    if typed not in known:
        named = sorted(snapshot.modality.find_listed([typed], list(known)))
    entries = [_describe_feature(snapshot, feature, sent) for feature in named[:_MOST_ENTRIES]]
    suggestions = []
    if not named:
        by_lower_case = {feature.lower(): feature for feature in sorted(known)}
        nearest = get_close_matches(typed.lower(), by_lower_case, _N_SUGGESTIONS)
        suggestions = [by_lower_case[feature] for feature in nearest]
    return Lookup(entries, len(named) - len(entries), suggestions)


def _list_shown(snapshot: Snapshot, work: ShownTask) -> set[str]:
    if snapshot.task_kind.retrains:
        return set(work.marks)
    return set(_find_reasons(snapshot, work))


def _find_reasons(snapshot: Snapshot, work: ShownTask) -> dict[str, list[str]]:
    return snapshot.task_kind.list_reasons(read_content(snapshot.study, work.model.id))


def _describe_feature(snapshot: Snapshot, feature: str, sent: list[ShownTask]) -> Entry:
    arms = {}
    showings = []
    if snapshot.task_kind.retrains:
        for arm in snapshot.settings.arm:
            arms[arm.name] = _follow_in_arm(snapshot, feature, arm.name, sent)
    else:
        for work in sent:
            if models := _find_reasons(snapshot, work).get(feature):
                showings.append((work, models))
    occurrences = index_training(snapshot.study)
    counts = occurrences.count_classes(occurrences.rows.get(feature, ()))
    n_documents = {label: counts[label] for label in snapshot.classes}
    return Entry(feature, n_documents, _ask_gold_lists(snapshot, feature), arms, showings)


def _follow_in_arm(snapshot: Snapshot, feature: str, arm: str, sent: list[ShownTask]) -> ArmEntry:
    votes = [work for work in sent if work.model.arm == arm and feature in work.marks]
    models = [model for model in snapshot.scored if model.arm == arm and model.round > 0]
    vetoing = [model for model in models if feature in snapshot.decisions[model.id].vetoed]
    vetoing_ids = {model.id for model in vetoing}
    first_vetoing = [model for model in vetoing if model.parent_id not in vetoing_ids]
    if snapshot.settings.is_open_ended:
        first_vetoing = vetoing[:1]
    return ArmEntry(votes, len(models), len(vetoing), first_vetoing)


def _ask_gold_lists(snapshot: Snapshot, feature: str) -> dict[str, bool]:
    is_removed = {}
    for gold in snapshot.settings.gold:
        list_name = gold.word_list
        if list_name:
            is_listed = bool(snapshot.modality.find_listed(snapshot.lists[list_name], [feature]))
            is_removed[gold.name] = is_listed if gold.remove else not is_listed
    return is_removed
