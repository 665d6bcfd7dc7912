"""Keeping Prolific's open places in step with the study's free slots, within the budget.

A slot is room in the study for one task. A place is room on Prolific for one participant. Prolific
lets the number of places grow but never shrink, so the only way to hold back a place that is not
needed is to pause the listing.

Each pass reads both sides afresh and sends totals, never increments. It is therefore safe to cut a
pass short, or to repeat it.
"""

import logging
from contextlib import suppress
from dataclasses import replace

from crowdclean.core.errors import PlatformError
from crowdclean.recruitment.demand import Demand, count_affordable, measure_demand
from crowdclean.recruitment.halts import Halt, Look, record_look, store_look
from crowdclean.recruitment.listing import leads_to_study, read_reward_and_budget
from crowdclean.recruitment.listing_record import read_listing, update_listing
from crowdclean.recruitment.payments import record_statuses
from crowdclean.recruitment.prolific import (
    ACTIVE,
    AWAITING_REVIEW,
    COMPLETED,
    NOT_YET_PUBLISHED,
    PAUSED,
    Prolific,
    UnknownResultError,
)
from crowdclean.recruitment.submissions import list_submissions
from crowdclean.storage import StoredStudy

logger = logging.getLogger(__name__)

_STILL_A_DRAFT = "The study is not yet published on Prolific, so nobody is recruited."
_PAUSED_THERE = (
    "The study is paused on Prolific, and crowdclean does not lift a pause that may be yours. "
    "Start it there to go on recruiting."
)
_STOPPED_THERE = (
    "The study has stopped on Prolific, and crowdclean does not undo a stop that may be yours. "
    "To go on recruiting, start it or add a place there, if Prolific still allows that."
)
_BUDGET_USED_UP = (
    "The budget is used up, or would be by the places that are open, and slots are still free. "
    "Raise budget in the study file and serve it again."
)
_NO_BUDGET = (
    "The study has no budget, so crowdclean no longer opens, pauses or stops its places on "
    "Prolific. Do that there, or set a budget again."
)
_OTHER_ADDRESS = (
    "Prolific sends people to another address than public_url, and cannot change that once a "
    "study is published. Keep the server reachable at the earlier address."
)


def sync_places(study: StoredStudy) -> None:
    """Make one pass that opens, pauses or stops the study's places on Prolific.

    A study with no listing is left alone. What the researcher should know, such as that Prolific
    is down or the budget is used up, is logged once and shown with the study's status.
    """
    record = read_listing(study)
    if "id" not in record:
        return
    notice = _try_pass(study, record["id"])
    if notice != record.get("notice"):
        logger.warning("%s: %s", study.name, notice or "Recruiting needs nothing from you now.")
        update_listing(study, notice=notice)


def _try_pass(study: StoredStudy, listing_id: str) -> str | None:
    if not study.settings.recruitment.budget:
        return _NO_BUDGET
    try:
        with Prolific() as prolific:
            return _Pass(study, prolific, listing_id).run()
    except PlatformError as error:
        return f"Recruiting is held up; workers who are under way can still finish. {error}"


class _Pass:
    """One pass over one study's listing. Its steps return a notice for the researcher, or None."""

    def __init__(self, study: StoredStudy, prolific: Prolific, listing_id: str) -> None:
        self._study = study
        self._prolific = prolific
        self._id = listing_id

    def run(self) -> str | None:
        listed = self._prolific.read_study(self._id)
        if listed["status"] in NOT_YET_PUBLISHED:
            return _STILL_A_DRAFT
        submissions = list_submissions(self._study, self._prolific)
        look = record_look(self._study, listed, submissions)
        record_statuses(self._study, submissions)
        demand = measure_demand(self._study, submissions)

        notice = self._adjust(look, demand, listed["reward"])
        if notice is None and not leads_to_study(listed, self._study):
            return _OTHER_ADDRESS
        return notice

    def _adjust(self, look: Look, demand: Demand, reward_cents: int) -> str | None:
        # A stop may be final, so a finished study is only paused while its work is being reviewed.
        is_over = demand.is_closed or (demand.is_finished and not look.n_unreviewed)
        if is_over and look.status in (ACTIVE, PAUSED) and not look.n_under_way:
            self._halt(look, "STOP", Halt.STOPPED_BY_US)
            return None
        if look.halt is Halt.BY_RESEARCHER and not (demand.is_closed or demand.is_finished):
            return _PAUSED_THERE if look.status == PAUSED else _STOPPED_THERE
        if not demand.n_wanted:
            self._pause_if_open(look)
            return None

        n_places = self._choose_n_places(look, demand, reward_cents)
        if n_places is None:
            self._pause_if_open(look)
            return _BUDGET_USED_UP
        self._open(look, n_places)
        return None

    def _choose_n_places(self, look: Look, demand: Demand, reward_cents: int) -> int | None:
        """Return the total with which to run the listing, or None if the budget allows none."""
        # Every open place may be taken, so the budget must cover those that are not wanted too.
        n_least = max(look.n_places, look.n_filled + 1)
        if look.status == COMPLETED or look.halt is Halt.STOPPED_BY_US:
            n_least = max(n_least, look.n_places + 1)  # Only a new place reopens it.
        n_most = max(n_least, look.n_filled + demand.n_wanted)

        _, budget_cents = read_reward_and_budget(self._study)
        n_paid = count_affordable(
            self._prolific,
            n_most + demand.n_owed_without_place,
            reward_cents=reward_cents,
            budget_cents=budget_cents,
        )
        n_places = n_paid - demand.n_owed_without_place
        if n_places < n_least:
            return None
        return n_places

    def _pause_if_open(self, look: Look) -> None:
        """Pause if somebody could take a place. Prolific reopens one whenever a person leaves."""
        if look.status == ACTIVE and look.n_filled < look.n_places:
            self._halt(look, "PAUSE", Halt.PAUSED_BY_US)

    def _halt(self, look: Look, action: str, halt: Halt) -> None:
        if look.halt is not Halt.BY_RESEARCHER:
            # This is stored first, so that a crash cannot leave our halt looking like theirs.
            store_look(self._study, replace(look, halt=halt))
        try:
            self._prolific.move_study(self._id, action)
        except UnknownResultError:
            self._look_again()
            raise
        except PlatformError:
            store_look(self._study, look)  # The researcher may have come first.
            raise

    def _open(self, look: Look, n_places: int) -> None:
        """Have the listing running with this many places."""
        grows = n_places > look.n_places
        if look.status == ACTIVE and not grows:
            return
        # New places would undo a stop that has come since the look. The next pass will see it.
        status = self._prolific.read_study(self._id)["status"]
        if status != look.status:
            return
        try:
            if grows:
                status = self._prolific.set_places(self._id, n_places)["status"]
            # New places do not lift a pause, and may not reopen a listing that awaits review.
            if look.status != ACTIVE and status in (PAUSED, AWAITING_REVIEW):
                # If the start fails, the new places must not make this halt look like a stop.
                store_look(self._study, replace(look, n_places=n_places))
                self._prolific.move_study(self._id, "START")
        except UnknownResultError:
            self._look_again()
            raise
        store_look(self._study, replace(look, status=ACTIVE, n_places=n_places, halt=Halt.NONE))

    def _look_again(self) -> None:
        """Find out at once what became of a call, before the researcher can change the status."""
        with suppress(PlatformError):
            listed = self._prolific.read_study(self._id)
            record_look(self._study, listed, list_submissions(self._study, self._prolific))
