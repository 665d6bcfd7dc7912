"""Keeping Prolific's open places in step with the study's free slots, within the budget.

Each pass reads both sides afresh and sends totals, never increments, so it can be cut short and repeated at will.
"""

import logging
from typing import Any, NamedTuple

from crowdclean.core.errors import PlatformError
from crowdclean.core.states import Stage, StudyState, TaskState
from crowdclean.recruitment.listing import read_listing, read_money, update_listing
from crowdclean.recruitment.payments import find_owed, record_statuses
from crowdclean.recruitment.prolific import PLACE_GIVEN_UP, UNDER_WAY, Prolific
from crowdclean.runner.leases import expire_overdue
from crowdclean.runner.scheduling import list_unfinished
from crowdclean.storage import StoredStudy

logger = logging.getLogger(__name__)


class _Demand(NamedTuple):
    n_wanted: int  # Free slots that nobody is on the way to.
    n_owed_outside: int  # People who are owed pay but hold no place, such as those who timed out and still sent work.
    is_over: bool


def sync_places(study: StoredStudy) -> None:
    """One pass. What the researcher should know is logged and shown with the study's status."""
    listing = read_listing(study)
    if "id" not in listing:
        return
    try:
        with Prolific() as prolific:
            notice = _adjust(study, prolific, listing)
    except PlatformError as error:
        notice = f"Recruiting is held up; workers who are under way can still finish. {error}"
    if notice != listing.get("notice"):
        logger.warning("%s: %s", study.name, notice or "Recruiting goes on.")
        update_listing(study, notice=notice)


def _adjust(study: StoredStudy, prolific: Prolific, listing: dict[str, Any]) -> str | None:
    submissions = prolific.list_submissions(listing["id"])
    listed = prolific.call("GET", f"studies/{listing['id']}/")
    status = listed["status"]
    n_places = int(listed["total_available_places"])
    if status in ("UNPUBLISHED", "SCHEDULED", "PUBLISHING"):
        return "The study is a draft on Prolific. Nobody is recruited until it is published."
    record_statuses(study, submissions)
    demand = _measure_demand(study, submissions)
    n_filled = sum(each["status"] not in PLACE_GIVEN_UP for each in submissions)

    def move(action: str) -> None:
        # Noted first, so that a crash cannot leave our pause looking like the researcher's.
        if action != "START":
            update_listing(study, halted=True)
        prolific.move_study(listing["id"], action)

    if status == "ACTIVE" and listing.get("halted") and demand.n_wanted:
        update_listing(study, halted=False)
    if not demand.n_wanted:
        if (
            demand.is_over
            and status in ("ACTIVE", "PAUSED")
            and not any(each["status"] in UNDER_WAY for each in submissions)
        ):
            move("STOP")
        elif (
            status == "ACTIVE" and n_places > n_filled
        ):  # A return has reopened a place for which there is no slot.
            move("PAUSE")
        return None
    if not listing.get("halted") and (
        status == "PAUSED" or (status == "COMPLETED" and n_places > n_filled)
    ):
        return "The study was paused or stopped on Prolific. Start it there to go on recruiting."

    total, (_, budget) = n_filled + demand.n_wanted, read_money(study)
    while (
        total > n_filled
        and (cost := prolific.price(listed["reward"], total + demand.n_owed_outside)) > budget
    ):
        total = min(
            total - 1, int((total + demand.n_owed_outside) * budget / cost) - demand.n_owed_outside
        )
    if total <= n_filled:
        if status == "ACTIVE" and n_places > n_filled:
            move("PAUSE")
        return "The budget is used up, and slots are still free. Raise budget in the study file and serve it again."
    if total > n_places:
        prolific.call("PATCH", f"studies/{listing['id']}/", json={"total_available_places": total})
    elif status == "COMPLETED":
        return "The study has stopped on Prolific, and slots are free again. Add a place there to reopen it."
    if status == "PAUSED" or (status == "AWAITING REVIEW" and total <= n_places):
        move("START")
        update_listing(study, halted=False)
    return None


def _measure_demand(study: StoredStudy, submissions: list[dict[str, Any]]) -> _Demand:
    with study.write() as transaction:
        expire_overdue(transaction)
        workers, tasks = transaction.workers.find(), transaction.tasks.find()
        holding = {task.worker_id for task in tasks if task.state is TaskState.LEASED}
        served = {
            w.participant
            for w in workers
            if w.id in holding or w.stage in (Stage.SURVEY, Stage.EXIT)
        }
        n_coming = sum(
            each["status"] in UNDER_WAY and each["participant_id"] not in served
            for each in submissions
        )
        n_free = transaction.slots.count_free() if transaction.state is StudyState.RUNNING else 0
        return _Demand(
            n_wanted=max(0, n_free - n_coming),
            n_owed_outside=sum(
                worker.platform_status in PLACE_GIVEN_UP for worker in find_owed(workers, tasks)
            ),
            is_over=transaction.state is StudyState.CLOSED
            or not list_unfinished(study, transaction),
        )
