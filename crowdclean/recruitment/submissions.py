"""A study's submissions on Prolific: checking an arrival's, and listing everybody's.

Prolific splits a study with quotas, or with a representative sample, into child studies. A person
can have several submissions, if they are let in again after returning one or timing out.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from crowdclean.core.errors import AdmissionError, PlatformError
from crowdclean.recruitment.listing_record import read_listing
from crowdclean.recruitment.prolific import (
    AWAITING_REVIEW,
    PAID,
    PLACE_GIVEN_UP,
    PROCESSING,
    UNDER_WAY,
    Prolific,
    RefusedError,
)
from crowdclean.storage import StoredStudy

# From the furthest from being paid to the nearest. Any other status comes before these.
_TOWARDS_PAY = (*UNDER_WAY, AWAITING_REVIEW, PROCESSING, *PAID)

# If Prolific hangs, the server's other threads must stay free for workers who are under way.
_CHECKS_AT_ONCE = threading.BoundedSemaphore(4)


class Submission(NamedTuple):
    """One attempt at the study by one participant.

    Attributes:
        id: Its id, which is also the session in the participant's link.
        participant: The participant's id.
        status: Its status on Prolific, such as "ACTIVE".
        was_completed: Whether it was ever handed in there, whatever became of it afterwards.
    """

    id: str
    participant: str
    status: str
    was_completed: bool

    @property
    def is_under_way(self) -> bool:
        """Whether the participant has a place and has not finished."""
        return self.status in UNDER_WAY

    @property
    def holds_place(self) -> bool:
        """Whether the participant is under way or has finished, so that nobody takes over."""
        return self.status not in PLACE_GIVEN_UP

    @property
    def was_taken_back(self) -> bool:
        """Whether the participant finished, and then returned the submission or was rejected."""
        return self.status == "REJECTED" or (self.status == "RETURNED" and self.was_completed)


def list_submissions(study: StoredStudy, prolific: Prolific) -> list[Submission]:
    """Return the submissions to the study's listing and to its known children, each once."""
    record = read_listing(study)
    by_id = {}
    # Prolific does not say whether the list of a parent includes its children's submissions.
    for study_id in [record["id"], *record.get("children", [])]:
        for row in prolific.list_submissions(study_id):
            was_completed = bool(row.get("completed_at") or row.get("study_code"))
            by_id[row["id"]] = Submission(
                row["id"], row["participant_id"], row["status"], was_completed
            )
    return list(by_id.values())


def group_by_participant(submissions: Iterable[Submission]) -> dict[str, list[Submission]]:
    """Return each participant's submissions, beginning with the one nearest to being paid.

    That one speaks for the person.
    """
    grouped = defaultdict(list)
    for submission in sorted(submissions, key=_rank_towards_pay, reverse=True):
        grouped[submission.participant].append(submission)
    return dict(grouped)


def confirm_submission(study: StoredStudy, participant: str | None, session: str | None) -> None:
    """Ask Prolific whether this participant is under way in this study, with this session.

    The study's id in the link is of no use for that, because it may be a child's.

    Raises:
        AdmissionError: They are not.
        PlatformError: Prolific cannot say just now, so the arrival should try again.
    """
    record = read_listing(study)
    # The session becomes part of an address, so it may hold only letters and digits.
    if "id" not in record or not session or not session.isalnum():
        raise AdmissionError("The study is not on Prolific, or the link has no session.")

    found = _fetch_submission(session)
    if record["id"] not in (found["study_id"], found.get("parent_study_id")):
        raise AdmissionError("The session is for another study.")
    if found.get("participant") != participant or found["status"] not in UNDER_WAY:
        raise AdmissionError("The session is not this participant's, or has ended.")
    if found["study_id"] != record["id"]:
        _remember_child(study, found["study_id"])


def _rank_towards_pay(submission: Submission) -> int:
    if submission.status in _TOWARDS_PAY:
        return _TOWARDS_PAY.index(submission.status)
    return -1


def _fetch_submission(session: str) -> Any:
    """Ask Prolific once, and briefly, because the arrival's browser is waiting."""
    if not _CHECKS_AT_ONCE.acquire(blocking=False):
        raise PlatformError("Too many arrivals are being checked at once.")
    try:
        with Prolific(n_tries=1, timeout_seconds=5) as prolific:
            return prolific.read_submission(session)
    except RefusedError:
        raise AdmissionError("Prolific knows no such session.") from None
    finally:
        _CHECKS_AT_ONCE.release()


def _remember_child(study: StoredStudy, child_id: str) -> None:
    with study.write() as transaction:
        record = transaction.read_listing()
        children = sorted({child_id, *record.get("children", [])})
        transaction.update_study(listing=record | {"children": children})
