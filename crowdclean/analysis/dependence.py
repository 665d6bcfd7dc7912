"""Caveats for an arm whose paths are less independent than its intervals assume."""

from collections import defaultdict
from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import join_with_and
from crowdclean.runner import read_content
from crowdclean.settings import Arm


def describe_dependence(snapshot: Snapshot) -> Iterator[str]:
    """Yield a sentence about the arms that share their first task, and one on shared people."""
    if snapshot.settings.is_open_ended:
        return
    arms = snapshot.settings.arm
    sharing_task = [f"“{arm.name}”" for arm in arms if _shares_first_task(snapshot, arm)]
    if sharing_task:
        yield (
            f"In {join_with_and(sharing_task)}, all first tasks were the same, "
            "so the intervals do not allow for drawing other documents."
        )
    sharing_people = [f"“{arm.name}”" for arm in arms if _shares_people(snapshot, arm)]
    if sharing_people:
        yield (
            f"In {join_with_and(sharing_people)}, some people worked on several paths, "
            "so the intervals may be too narrow."
        )


def _shares_first_task(snapshot: Snapshot, arm: Arm) -> bool:
    """That happens with very few documents, and in a study that release 0.1.0 started."""
    model_ids = [task.model_id for task in snapshot.list_used_tasks_until(arm.name, 1)]
    if arm.pools_answers:
        model_ids = list(set(model_ids))
    if len(model_ids) < 2:
        return False
    first = read_content(snapshot.study, model_ids[0])
    return all(read_content(snapshot.study, model_id) == first for model_id in model_ids)


def _shares_people(snapshot: Snapshot, arm: Arm) -> bool:
    paths_by_worker = defaultdict(set)
    for task in snapshot.list_used_tasks(arm.name):
        paths_by_worker[task.worker_id].add(snapshot.models[task.model_id].steps[0])
    return any(len(paths) > 1 for paths in paths_by_worker.values())
