"""How far each worker's marks agree with a list of features."""

from collections.abc import Iterable
from typing import NamedTuple

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.votes import Mark, Vote, select_opinions
from crowdclean.storage import TaskRecord


class ListAgreement(NamedTuple):
    """One worker's marks against a list.

    Attributes:
        n_judged: The features on which they gave an opinion. With three answers, leaving a feature
            unmarked is none.
        n_agreeing: The irrelevant ones among them that they vetoed, and the relevant ones that they
            kept or endorsed.
    """

    n_judged: int
    n_agreeing: int

    @property
    def share(self) -> float:
        """The share of their opinions that agree with the list."""
        return self.n_agreeing / self.n_judged


def measure_list_agreement(
    snapshot: Snapshot, tasks: Iterable[TaskRecord], list_name: str, *, is_kept: bool = True
) -> dict[str, ListAgreement]:
    """Return the agreement of each worker who gave an opinion in these tasks, by pseudonym.

    Args:
        snapshot: The study's results.
        tasks: Tasks that were sent, such as `snapshot.list_used_tasks(arm)`.
        list_name: A key of `snapshot.lists`: a word list, or a folder of masks.
        is_kept: Whether the list names the relevant features, and not those to remove.
    """
    opinions: list[Vote] = []
    for task in tasks:
        arm = snapshot.settings.get_arm(snapshot.models[task.model_id].arm)
        opinions += select_opinions(snapshot.list_votes(task), can_endorse=arm.can_endorse)
    features = sorted({vote.feature for vote in opinions})
    listed = snapshot.modality.find_listed(snapshot.lists[list_name], features)

    matches: dict[str, list[bool]] = {}
    for vote in opinions:
        is_relevant = (vote.feature in listed) == is_kept
        is_vetoed = vote.mark == Mark.VETO
        matches.setdefault(vote.worker, []).append(is_vetoed != is_relevant)
    return {worker: ListAgreement(len(own), sum(own)) for worker, own in matches.items()}
