"""Deciding from an arrival's link who they are, and whether they may join."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

from crowdclean.core.errors import AdmissionError, PlatformError
from crowdclean.recruitment.links import TICKET, list_tickets
from crowdclean.recruitment.prolific import UNDER_WAY, NotOnPlatformError, Prolific
from crowdclean.storage import StoredStudy

# If Prolific hangs, the server's other threads must stay free for workers who are under way.
_CHECKS_AT_ONCE = threading.BoundedSemaphore(4)


class Arrival(NamedTuple):
    participant: str | None = None
    session: str | None = None  # Known only to the participant.


def read_arrival(study: StoredStudy, query: Mapping[str, str]) -> Arrival:
    """Who the link says this is."""
    recruitment = study.settings.recruitment
    if recruitment.participants:
        if (name := list_tickets(study).get(query.get(TICKET, ""))) is None:
            raise AdmissionError("The link has no ticket of this study.")
        return Arrival(name, query[TICKET])
    if (
        recruitment.study_id
        and query.get(recruitment.study_parameter or "") != recruitment.study_id
    ):
        raise AdmissionError("The link is for another study.")
    if not recruitment.id_parameter:
        return Arrival()
    participant, session = (
        query.get(name or "", "").strip()
        for name in (recruitment.id_parameter, recruitment.session_parameter)
    )
    if not _is_id(participant) or (session and not _is_id(session)):
        raise AdmissionError("The link has no participant id.")
    return Arrival(participant, session or None)


def _is_id(text: str) -> bool:
    """False too for a placeholder that the platform did not fill in, as in its preview."""
    return 0 < len(text) <= 200 and text.isprintable() and not set(text) & set("%{}")


def verify(study: StoredStudy, arrival: Arrival, query: Mapping[str, str]) -> None:
    """With Prolific's API, refuse a newcomer whom it did not send to this study.

    Raises:
        PlatformError: Prolific cannot say just now; the arrival should try again.
    """
    recruitment = study.settings.recruitment
    if not recruitment.budget:
        return
    with study.read() as transaction:
        listed_id = transaction.read_listing().get("id")
        known = transaction.workers.find_participant(arrival.participant or "")
    if (
        not listed_id
        or query.get(recruitment.study_parameter or "") != listed_id
        or not (arrival.session or "").isalnum()
    ):
        raise AdmissionError("The link is for another study, or has no session.")
    if known and known.session == arrival.session:
        return
    if not _CHECKS_AT_ONCE.acquire(blocking=False):
        raise PlatformError("Too many arrivals are being checked at once.")
    try:
        with Prolific(n_tries=1, timeout_seconds=5) as prolific:
            submission = prolific.call("GET", f"submissions/{arrival.session}/")
    except NotOnPlatformError:
        raise AdmissionError("Prolific knows no such session.") from None
    finally:
        _CHECKS_AT_ONCE.release()
    if (submission.get("participant"), submission.get("study_id")) != (
        arrival.participant,
        listed_id,
    ) or submission.get("status") not in UNDER_WAY:
        raise AdmissionError(
            "The session is not this participant's, is for another study, or has ended."
        )
