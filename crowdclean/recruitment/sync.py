"""Keeping Prolific's open places in step with the study's free slots, within the budget.

A slot is room in the study for one task. A place is room on Prolific for one participant. Prolific
lets the number of places grow but never shrink, so the only way to hold back a place that is not
needed is to pause the listing.

Each pass reads both sides afresh and sends totals, never increments. It is therefore safe to cut a
pass short, or to repeat it.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crowdclean.core.errors import PlatformError
from crowdclean.core.states import Stage, StudyState, TaskState
from crowdclean.recruitment.listing import read_listing, read_reward_and_budget, update_listing
from crowdclean.recruitment.payments import find_owed, record_statuses
from crowdclean.recruitment.prolific import PLACE_GIVEN_UP, UNDER_WAY, Prolific
from crowdclean.runner.leases import expire_overdue
from crowdclean.runner.scheduling import list_unfinished
from crowdclean.storage import StoredStudy, TaskRecord, WorkerRecord

logger = logging.getLogger(__name__)

_DRAFT_STATUSES = ("UNPUBLISHED", "SCHEDULED", "PUBLISHING")

_STILL_A_DRAFT = "The study is a draft on Prolific. Nobody is recruited until it is published."
_HALTED_BY_RESEARCHER = (
    "The study was paused or stopped on Prolific. Start it there to go on recruiting."
)
_BUDGET_USED_UP = (
    "The budget is used up, and slots are still free. "
    "Raise budget in the study file and serve it again."
)
_CANNOT_REOPEN = (
    "The study has stopped on Prolific, and slots are free again. Add a place there to reopen it."
)


@dataclass(frozen=True)
class _Listing:
    """Prolific's side at the start of a pass.

    Attributes:
        id: The study's id on Prolific.
        status: Its status there, such as "ACTIVE" or "PAUSED".
        reward_cents: The pay for one place.
        n_places: The total number of places, filled or not.
        n_filled: The places held by people who are under way or have finished.
        submissions: Every submission so far, including those that gave up their place.
        halted_by_us: Whether the latest pause or stop was ours, and so is ours to lift.
    """

    id: str
    status: str
    reward_cents: int
    n_places: int
    n_filled: int
    submissions: list[dict[str, Any]]
    halted_by_us: bool

    @property
    def has_empty_places(self) -> bool:
        return self.n_places > self.n_filled


@dataclass(frozen=True)
class _Demand:
    """The study's side at the start of a pass.

    Attributes:
        n_wanted: The free slots that nobody is on the way to.
        n_owed_without_place: People who are owed pay but hold no place, such as those who timed
            out and still sent their work. The budget has to cover them too.
        is_over: Whether the study will need no more workers.
    """

    n_wanted: int
    n_owed_without_place: int
    is_over: bool


def sync_places(study: StoredStudy) -> None:
    """Make one pass that opens, pauses or stops the study's places on Prolific.

    A study with no listing is left alone. What the researcher should know, such as that Prolific
    is down or the budget is used up, is logged once and shown with the study's status.
    """
    record = read_listing(study)
    if "id" not in record:
        return
    try:
        with Prolific() as prolific:
            notice = _adjust(study, prolific, _fetch_listing(prolific, record))
    except PlatformError as error:
        notice = f"Recruiting is held up; workers who are under way can still finish. {error}"
    if notice != record.get("notice"):
        logger.warning("%s: %s", study.name, notice or "Recruiting goes on.")
        update_listing(study, notice=notice)


def _adjust(study: StoredStudy, prolific: Prolific, listing: _Listing) -> str | None:
    """Bring the listing into line with the study, and return any notice for the researcher."""
    if listing.status in _DRAFT_STATUSES:
        return _STILL_A_DRAFT
    record_statuses(study, listing.submissions)

    demand = _measure_demand(study, listing.submissions)
    if not demand.n_wanted:
        _hold_back(study, prolific, listing, demand)
        return None

    if listing.status == "ACTIVE" and listing.halted_by_us:
        update_listing(study, halted=False)  # It runs, so our halt failed or has been lifted.
    if _is_halted_by_researcher(listing):
        return _HALTED_BY_RESEARCHER

    n_places = _count_affordable_places(study, prolific, listing, demand)
    if n_places <= listing.n_filled:
        _pause_if_open(study, prolific, listing)
        return _BUDGET_USED_UP
    return _open_places(study, prolific, listing, n_places)


def _fetch_listing(prolific: Prolific, record: dict[str, Any]) -> _Listing:
    submissions = prolific.list_submissions(record["id"])
    listed = prolific.read_study(record["id"])
    return _Listing(
        id=record["id"],
        status=listed["status"],
        reward_cents=listed["reward"],
        n_places=int(listed["total_available_places"]),
        n_filled=sum(submission["status"] not in PLACE_GIVEN_UP for submission in submissions),
        submissions=submissions,
        halted_by_us=bool(record.get("halted")),
    )


def _measure_demand(study: StoredStudy, submissions: list[dict[str, Any]]) -> _Demand:
    with study.write() as transaction:
        expire_overdue(transaction)
        workers = transaction.workers.find()
        tasks = transaction.tasks.find()
        n_free = 0
        if transaction.state is StudyState.RUNNING:
            n_free = transaction.slots.count_free()
        is_over = transaction.state is StudyState.CLOSED or not list_unfinished(study, transaction)
    n_coming = _count_coming(submissions, workers, tasks)
    owed = find_owed(workers, tasks)
    return _Demand(
        n_wanted=max(0, n_free - n_coming),
        n_owed_without_place=sum(worker.platform_status in PLACE_GIVEN_UP for worker in owed),
        is_over=is_over,
    )


def _count_coming(
    submissions: list[dict[str, Any]], workers: Sequence[WorkerRecord], tasks: Sequence[TaskRecord]
) -> int:
    """Count the people who have taken a place and will still need a slot."""
    slot_holders = {task.worker_id for task in tasks if task.state is TaskState.LEASED}
    served = set()
    for worker in workers:
        if worker.id in slot_holders or worker.stage in (Stage.SURVEY, Stage.EXIT):
            served.add(worker.participant)
    return sum(submission["participant_id"] not in served for submission in _under_way(submissions))


def _under_way(submissions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [submission for submission in submissions if submission["status"] in UNDER_WAY]


def _hold_back(study: StoredStudy, prolific: Prolific, listing: _Listing, demand: _Demand) -> None:
    """Let nobody else in: for good if the study is over and everyone has left, or else for now."""
    can_stop = listing.status in ("ACTIVE", "PAUSED") and not _under_way(listing.submissions)
    if demand.is_over and can_stop:
        _halt(study, prolific, listing, "STOP")
    else:
        _pause_if_open(study, prolific, listing)


def _pause_if_open(study: StoredStudy, prolific: Prolific, listing: _Listing) -> None:
    """Pause if somebody could take a place. Prolific reopens one whenever a participant leaves."""
    if listing.status == "ACTIVE" and listing.has_empty_places:
        _halt(study, prolific, listing, "PAUSE")


def _halt(study: StoredStudy, prolific: Prolific, listing: _Listing, action: str) -> None:
    # This is stored first, so that a crash cannot leave our pause looking like the researcher's.
    update_listing(study, halted=True)
    prolific.move_study(listing.id, action)


def _is_halted_by_researcher(listing: _Listing) -> bool:
    if listing.halted_by_us:
        return False
    # A listing completes by itself when it is full. With places left, somebody has stopped it.
    was_stopped = listing.status == "COMPLETED" and listing.has_empty_places
    return listing.status == "PAUSED" or was_stopped


def _count_affordable_places(
    study: StoredStudy, prolific: Prolific, listing: _Listing, demand: _Demand
) -> int:
    """Return the total number of places that the study wants, cut down to fit the budget."""
    _, budget_cents = read_reward_and_budget(study)
    n_places = listing.n_filled + demand.n_wanted
    while n_places > listing.n_filled:
        n_paid = n_places + demand.n_owed_without_place
        cost_cents = prolific.price(listing.reward_cents, n_paid)
        if cost_cents <= budget_cents:
            break
        # Only Prolific knows its fees, so we scale down in proportion and ask again.
        n_affordable = int(n_paid * budget_cents / cost_cents)
        n_places = min(n_places - 1, n_affordable - demand.n_owed_without_place)
    return n_places


def _open_places(
    study: StoredStudy, prolific: Prolific, listing: _Listing, n_places: int
) -> str | None:
    """Have the listing running with at least this many places, or return why it cannot be."""
    grows = n_places > listing.n_places
    if grows:
        prolific.set_places(listing.id, n_places)
    elif listing.status == "COMPLETED":
        return _CANNOT_REOPEN
    # New places reopen a listing that was full, but they do not lift a pause.
    if listing.status == "PAUSED" or (listing.status == "AWAITING REVIEW" and not grows):
        prolific.move_study(listing.id, "START")
        update_listing(study, halted=False)
    return None
