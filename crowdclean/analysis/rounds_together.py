"""What a reader must know of rounds in which everyone worked at once."""

from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.runner import read_content


def describe_short_work(snapshot: Snapshot) -> Iterator[str]:
    """Yield a sentence on the tasks that a round's end cut short, and on teams without work."""
    if not snapshot.settings.crowd.together:
        return
    n_cut_short = sum(task.was_cut_short for task in snapshot.used_tasks)
    if n_cut_short:
        yield (
            f"Tasks in use that were unfinished when their round ended: {n_cut_short} of "
            f"{len(snapshot.used_tasks)}. Their marks count, and an unmarked feature is kept only "
            "if its worker had seen it and moved on."
        )
    with_work = {task.model_id for task in snapshot.used_tasks}
    models = [model for model in snapshot.scored if model.round > 0]
    idle = [model for model in models if model.id not in with_work]
    n_idle = sum(bool(read_content(snapshot.study, model.id).explanations) for model in idle)
    if n_idle:
        yield (
            f"Models whose team gave no usable work: {n_idle} of {len(models)}. "
            "Each is the same as its parent, and counts in the means like any other."
        )
