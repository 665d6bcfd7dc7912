"""Whether the arms' workers were asked for, and gave, about the same amount of work."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import join_with_and
from crowdclean.core.notes import write_count
from crowdclean.runner import read_content
from crowdclean.settings import Arm
from crowdclean.storage import TaskRecord

_NOTABLE_RATIO = 1.25  # Arms differ if one's figure is more than this many times another's.
_FEWEST_TIMES = 3  # Of fewer tasks, the median time is mostly chance.


class Effort(NamedTuple):
    """The work that is in use in one arm.

    Attributes:
        arm: The arm's name.
        n_tasks: Its tasks.
        n_votes: The votes on features in all of them. Only cleaning has any.
        n_features: The mean number of lines in a task's lists of features.
        minutes: The median time for a task, or None if too few people have done one.
    """

    arm: str
    n_tasks: int
    n_votes: int
    n_features: float
    minutes: float | None


def describe_effort(snapshot: Snapshot) -> Iterator[str]:
    """Yield a caveat with each arm's figures, if the arms differ in effort."""
    arms = [arm for arm in snapshot.settings.arm if snapshot.list_used_tasks(arm.name)]
    if len({arm.documents for arm in arms}) == 1:
        # Having less to read is then the very thing that an arm without lists tests.
        arms = [arm for arm in arms if arm.lists_features]
    if len(arms) < 2:
        return
    efforts = [_measure_effort(snapshot, arm) for arm in arms]
    is_finished = all(snapshot.is_finished(arm.name) for arm in arms)
    differences = list_differences(efforts, is_finished=is_finished)
    if differences:
        noun = snapshot.modality.feature_noun
        figures = "; ".join(_write_figures(effort, noun) for effort in efforts)
        yield (
            f"The arms differ in effort ({join_with_and(differences)}), "
            f"which may itself explain a difference between them: {figures}."
        )


def list_differences(efforts: Sequence[Effort], *, is_finished: bool) -> list[str]:
    """Return the measures in which the arms differ. Totals compare only once all are finished."""
    votes = [effort.n_votes / (1 if is_finished else effort.n_tasks) for effort in efforts]
    figures = {
        "votes": votes,
        "features shown": [effort.n_features for effort in efforts],
        "time": [effort.minutes for effort in efforts if effort.minutes is not None],
    }
    differences = []
    for measure, by_arm in figures.items():
        if by_arm and max(by_arm) > _NOTABLE_RATIO * min(by_arm):
            differences.append(measure)
    return differences


def _measure_effort(snapshot: Snapshot, arm: Arm) -> Effort:
    tasks = snapshot.list_used_tasks(arm.name)
    return Effort(
        arm=arm.name,
        n_tasks=len(tasks),
        n_votes=len(snapshot.list_used_votes(arm.name)),
        n_features=fmean(_count_features(snapshot, task) for task in tasks),
        minutes=_measure_minutes(snapshot, tasks),
    )


def _count_features(snapshot: Snapshot, task: TaskRecord) -> int:
    content = read_content(snapshot.study, task.model_id)
    return sum(len(explanation.weights) for explanation in content.explanations)


def _measure_minutes(snapshot: Snapshot, tasks: Sequence[TaskRecord]) -> float | None:
    """Only people's times say anything. A repeated task was never shown, so it has none."""
    seconds = [task.duration_seconds for task in tasks if task.duration_seconds]
    if snapshot.study.simulated or len(seconds) < _FEWEST_TIMES:
        return None
    return median(seconds) / 60


def _write_figures(effort: Effort, feature_noun: str) -> str:
    work = write_count(effort.n_tasks, "task")
    if effort.n_votes:
        work = f"{write_count(effort.n_votes, 'vote')} in {work}"
    each = f"{write_count(round(effort.n_features), feature_noun)} shown"
    if effort.minutes is not None:
        each += f" and a median of {effort.minutes:.1f} minutes"
    return f"“{effort.arm}” drew {work}, with {each} per task"
