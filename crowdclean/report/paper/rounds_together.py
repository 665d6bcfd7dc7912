"""The methods paragraph on rounds in which everyone worked at once."""

from collections import Counter
from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import join_with_and
from crowdclean.core.notes import write_count
from crowdclean.storage import EventKind


def describe_rounds(snapshot: Snapshot) -> Iterator[str]:
    """Yield sentences on the teams, on how many worked in each round, and on what ended it."""
    yield "Everyone who was present worked on the same round at once, with one task each."
    if sum(arm.n_models[-1] for arm in snapshot.settings.arm) > 1:
        yield (
            "They were dealt evenly over the round's models, with ties settled by lot, and went on "
            "to a model that descended from their own."
        )
    ended = [event.details for event in snapshot.events if event.kind is EventKind.ENDED_ROUND]
    if not ended:
        return
    n_tasks = Counter(snapshot.models[task.model_id].round for task in snapshot.used_tasks)
    counts = [f"{n_tasks[one['round']]:,} in round {one['round']}" for one in ended]
    yield f"The workers whose work is in use numbered {join_with_and(counts)}."
    if snapshot.study.simulated:
        return
    n_timed = sum(one["by_timer"] for one in ended)
    endings = []
    if n_timed:
        endings.append(f"{_name_timer(snapshot)} ended {write_count(n_timed, 'round')}")
    if n_timed < len(ended):
        endings.append(f"we ended {write_count(len(ended) - n_timed, 'round')} by hand")
    yield f"{join_with_and(endings).capitalize()}."


def _name_timer(snapshot: Snapshot) -> str:
    """If its length was changed while the study ran, no single length is true of every round."""
    if any(event.details.get("key") == "crowd.round_minutes" for event in snapshot.events):
        return "a timer"
    return f"a {snapshot.settings.crowd.round_minutes:g}-minute timer"
