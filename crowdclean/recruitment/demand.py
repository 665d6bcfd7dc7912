"""How many more people a study needs from Prolific, and how many its budget pays for."""

from collections.abc import Sequence
from dataclasses import dataclass

from crowdclean.core.states import Stage, StudyState, TaskState
from crowdclean.recruitment.payments import find_owed
from crowdclean.recruitment.prolific import PLACE_GIVEN_UP, Prolific
from crowdclean.recruitment.submissions import Submission
from crowdclean.runner.leases import expire_overdue
from crowdclean.runner.scheduling import list_unfinished
from crowdclean.storage import StoredStudy, TaskRecord, WorkerRecord


@dataclass(frozen=True)
class Demand:
    """What a study needs at one moment.

    Attributes:
        n_wanted: The free slots that nobody is on the way to.
        n_owed_without_place: People who are owed pay but hold no place, such as those who timed
            out and still sent their work. The budget has to cover them too.
        is_closed: Whether the researcher has ended the study.
        is_finished: Whether all its work is done. Excluding a worker can undo that.
    """

    n_wanted: int
    n_owed_without_place: int
    is_closed: bool
    is_finished: bool


def measure_demand(study: StoredStudy, submissions: Sequence[Submission]) -> Demand:
    """Return what the study needs, given who has a place on Prolific."""
    with study.write() as transaction:
        expire_overdue(transaction)
        workers = transaction.workers.find()
        tasks = transaction.tasks.find()
        n_free = 0
        if transaction.state is StudyState.RUNNING:
            n_free = transaction.slots.count_free()
        is_finished = not list_unfinished(study, transaction)
    n_coming = _count_coming(submissions, workers, tasks)
    owed = find_owed(workers, tasks)
    return Demand(
        n_wanted=max(0, n_free - n_coming),
        n_owed_without_place=sum(worker.platform_status in PLACE_GIVEN_UP for worker in owed),
        is_closed=transaction.state is StudyState.CLOSED,
        is_finished=is_finished,
    )


def count_affordable(
    prolific: Prolific, n_people: int, *, reward_cents: int, budget_cents: int
) -> int:
    """Return how many of this many people the budget pays for."""
    while n_people > 0:
        cost_cents = prolific.price(reward_cents, n_people)
        if cost_cents <= budget_cents:
            break
        # Only Prolific knows its fees, so we scale down in proportion and ask again.
        n_people = min(n_people - 1, int(n_people * budget_cents / cost_cents))
    return n_people


def _count_coming(
    submissions: Sequence[Submission], workers: Sequence[WorkerRecord], tasks: Sequence[TaskRecord]
) -> int:
    """Count the people who have taken a place and will still need a slot."""
    slot_holders = {task.worker_id for task in tasks if task.state is TaskState.LEASED}
    served = set()
    for worker in workers:
        if worker.id in slot_holders or worker.stage in (Stage.SURVEY, Stage.EXIT):
            served.add(worker.participant)
    under_way = {submission.participant for submission in submissions if submission.is_under_way}
    return len(under_way - served)
