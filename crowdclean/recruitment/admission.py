"""Deciding from an arrival's link who they are, and whether they may join."""

import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from crowdclean.core.errors import AdmissionError, PlatformError
from crowdclean.recruitment.links import TICKET, list_tickets
from crowdclean.recruitment.prolific import UNDER_WAY, NotOnPlatformError, Prolific
from crowdclean.storage import StoredStudy

_LONGEST_ID = 200
_PLACEHOLDER_CHARACTERS = frozenset("%{}")

# If Prolific hangs, the server's other threads must stay free for workers who are under way.
_CHECKS_AT_ONCE = threading.BoundedSemaphore(4)


class Arrival(NamedTuple):
    """Who a link says that its visitor is.

    Attributes:
        participant: Their id on the platform, or their name on the list of participants. None in
            a study that is open to anyone.
        session: A value that only the participant knows, which lets them go on in another browser.
    """

    participant: str | None = None
    session: str | None = None


def read_arrival(study: StoredStudy, query: Mapping[str, str]) -> Arrival:
    """Return who the query of a join link says that the visitor is. No platform is asked.

    Raises:
        AdmissionError: The link is for another study, or lacks the ticket or id that is required.
    """
    recruitment = study.settings.recruitment
    if recruitment.participants:
        return _read_ticket(study, query)

    linked_study_id = _read_parameter(query, recruitment.study_parameter)
    if recruitment.study_id and linked_study_id != recruitment.study_id:
        raise AdmissionError("The link is for another study.")
    if not recruitment.id_parameter:
        return Arrival()

    participant = _read_parameter(query, recruitment.id_parameter).strip()
    session = _read_parameter(query, recruitment.session_parameter).strip()
    if not _is_id(participant) or (session and not _is_id(session)):
        raise AdmissionError("The link has no participant id.")
    return Arrival(participant, session or None)


def verify(study: StoredStudy, arrival: Arrival, query: Mapping[str, str]) -> None:
    """Refuse a newcomer whom Prolific did not send to this study.

    Prolific's links are not signed, so the only proof is to ask Prolific for the submission. A
    worker who comes back with the session that they joined with is not checked again. Nothing is
    checked in a study that does not recruit through the API.

    Raises:
        AdmissionError: The link does not match a submission that is under way.
        PlatformError: Prolific cannot say just now, so the arrival should try again.
    """
    recruitment = study.settings.recruitment
    if not recruitment.budget:
        return
    with study.read() as transaction:
        listing_id = transaction.read_listing().get("id")
        worker = transaction.workers.find_participant(arrival.participant or "")

    session = arrival.session or ""
    linked_study_id = _read_parameter(query, recruitment.study_parameter)
    # The session becomes part of an address, so it may hold only letters and digits.
    if not listing_id or linked_study_id != listing_id or not session.isalnum():
        raise AdmissionError("The link is for another study, or has no session.")
    if worker and worker.session == session:
        return

    submission = _fetch_submission(session)
    if (
        submission.get("participant") != arrival.participant
        or submission.get("study_id") != listing_id
        or submission.get("status") not in UNDER_WAY
    ):
        raise AdmissionError(
            "The session is not this participant's, is for another study, or has ended."
        )


def _read_ticket(study: StoredStudy, query: Mapping[str, str]) -> Arrival:
    ticket = query.get(TICKET, "")
    participant = list_tickets(study).get(ticket)
    if participant is None:
        raise AdmissionError("The link has no ticket of this study.")
    return Arrival(participant, session=ticket)


def _read_parameter(query: Mapping[str, str], name: str | None) -> str:
    if not name:
        return ""
    return query.get(name, "")


def _is_id(text: str) -> bool:
    """Return whether the text can be an id, and is not a placeholder from a platform's preview."""
    if not 0 < len(text) <= _LONGEST_ID:
        return False
    return text.isprintable() and _PLACEHOLDER_CHARACTERS.isdisjoint(text)


def _fetch_submission(session: str) -> Any:
    """Ask Prolific once, and briefly, because the arrival's browser is waiting."""
    if not _CHECKS_AT_ONCE.acquire(blocking=False):
        raise PlatformError("Too many arrivals are being checked at once.")
    try:
        with Prolific(n_tries=1, timeout_seconds=5) as prolific:
            return prolific.call("GET", f"submissions/{session}/")
    except NotOnPlatformError:
        raise AdmissionError("Prolific knows no such session.") from None
    finally:
        _CHECKS_AT_ONCE.release()
