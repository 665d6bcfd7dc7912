"""Deciding from an arrival's link who they are, and whether they may join."""

import re
import secrets
from collections.abc import Mapping
from typing import NamedTuple

from crowdclean.core.errors import AdmissionError
from crowdclean.recruitment.links import TICKET, list_tickets, make_return_code
from crowdclean.recruitment.submissions import confirm_submission
from crowdclean.storage import StoredStudy, WorkerRecord

_LONGEST_ID = 200
_PLACEHOLDER_CHARACTERS = frozenset("%{}")
_RETURN_CODE = re.compile(r"([0-9]{1,9})-[0-9A-F]+")


class ReturnCodeError(AdmissionError):
    """A code that should lead a worker back to their place is wrong."""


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
    # With the API, Prolific is asked instead: it may send people under a child study's id.
    if recruitment.study_id and not recruitment.budget and linked_study_id != recruitment.study_id:
        raise AdmissionError("The link is for another study.")
    if not recruitment.id_parameter:
        return Arrival()

    participant = _read_parameter(query, recruitment.id_parameter).strip()
    session = _read_parameter(query, recruitment.session_parameter).strip()
    if not _is_id(participant) or (session and not _is_id(session)):
        raise AdmissionError("The link has no participant id.")
    return Arrival(participant, session or None)


def verify(study: StoredStudy, arrival: Arrival) -> bool:
    """Refuse a newcomer whom Prolific did not send, and return whether it vouches for them.

    Prolific's links are not signed, so the only proof is to ask Prolific for the submission. A
    worker who comes back with the session that they joined with is not checked again. Nothing is
    checked in a study that does not recruit through the API.

    Raises:
        AdmissionError: The link does not match a submission that is under way.
        PlatformError: Prolific cannot say just now, so the arrival should try again.
    """
    if not study.settings.recruitment.budget:
        return False
    with study.read() as transaction:
        worker = transaction.workers.find_participant(arrival.participant or "")
    if not (worker and arrival.session and worker.session == arrival.session):
        confirm_submission(study, arrival.participant, arrival.session)
    return True


def read_return_code(study: StoredStudy, typed: str) -> WorkerRecord:
    """Return the worker whose return code this is. Case and spaces do not matter.

    Raises:
        ReturnCodeError: It is nobody's.
    """
    code = "".join(typed.split()).upper()
    worker = None
    if match := _RETURN_CODE.fullmatch(code):
        with study.read() as transaction:
            worker = transaction.workers.find_number(int(match[1]))
    if worker is None or not secrets.compare_digest(code, make_return_code(study, worker)):
        raise ReturnCodeError("The return code is not one of this study's.")
    return worker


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
