"""Working out who halted a listing on Prolific, so that a researcher's halt is never lifted.

Prolific does not say who changed a study's status, and its statuses are ambiguous:

- "PAUSED" follows a pause by crowdclean or by the researcher. By the help centre, it also follows
  when a submission to a full study is returned or rejected.
- "AWAITING REVIEW" and "COMPLETED" follow when a study fills up, and also when it is stopped. By
  the API's guide, a full study keeps this status when a submission is returned or rejected.

So each look at the listing is compared with the one before. A halt counts as the researcher's
unless there is evidence that it is ours or Prolific's.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from crowdclean.recruitment.listing_record import read_listing, update_listing
from crowdclean.recruitment.prolific import ACTIVE, AWAITING_REVIEW, COMPLETED, PAUSED
from crowdclean.recruitment.submissions import Submission
from crowdclean.storage import StoredStudy

# Over a longer time, too much can happen for the order of events to be inferred.
_RECENT_SECONDS = 120


class Halt(StrEnum):
    """Why a listing lets nobody in.

    Attributes:
        NONE: It is running.
        FILLED: Prolific closed it when every place had been used. Some may be empty again.
        PAUSED_BY_PROLIFIC: It was full, and then a submission was returned or rejected.
        PAUSED_BY_US: crowdclean paused it.
        STOPPED_BY_US: crowdclean stopped it.
        BY_RESEARCHER: A person paused or stopped it, or may have. Only a person may lift this.
    """

    NONE = "none"
    FILLED = "filled"
    PAUSED_BY_PROLIFIC = "paused by Prolific"
    PAUSED_BY_US = "paused by us"
    STOPPED_BY_US = "stopped by us"
    BY_RESEARCHER = "by the researcher"


@dataclass(frozen=True)
class Look:
    """How a listing stood at one moment.

    Attributes:
        taken_at: When, in seconds.
        status: Its status on Prolific.
        n_places: Its total number of places.
        n_submissions: All its submissions, whatever their status.
        n_under_way: Those of people who hold a place and have not finished.
        n_finished: Those of people who hold a place and have finished.
        n_unreviewed: The finished ones that await review.
        n_taken_back: Those that were finished, and then returned or rejected.
        halt: Why it lets nobody in.
    """

    taken_at: float
    status: str
    n_places: int
    n_submissions: int
    n_under_way: int
    n_finished: int
    n_unreviewed: int
    n_taken_back: int
    halt: Halt = Halt.NONE

    @property
    def n_filled(self) -> int:
        """The places that somebody holds."""
        return self.n_under_way + self.n_finished


def record_look(study: StoredStudy, listed: Any, submissions: Sequence[Submission]) -> Look:
    """Store and return how a published listing stands, with who has halted it.

    Args:
        study: The study.
        listed: Prolific's record of the listing.
        submissions: Its submissions, read after that record. Otherwise somebody who finished in
            between would seem to be under way in a closed study, which is a sign of a stop.
    """
    holding = [submission for submission in submissions if submission.holds_place]
    n_under_way = sum(submission.is_under_way for submission in holding)
    look = Look(
        taken_at=study.store.clock(),
        status=listed["status"],
        n_places=int(listed["total_available_places"]),
        n_submissions=len(submissions),
        n_under_way=n_under_way,
        n_finished=len(holding) - n_under_way,
        n_unreviewed=sum(submission.status == AWAITING_REVIEW for submission in holding),
        n_taken_back=sum(submission.was_taken_back for submission in submissions),
    )
    look = replace(look, halt=_explain_halt(_recall_look(study, look), look))
    store_look(study, look)
    return look


def store_look(study: StoredStudy, look: Look) -> None:
    """Store the look with which the next one will be compared."""
    update_listing(study, last_look=asdict(look))


def _recall_look(study: StoredStudy, now: Look) -> Look:
    """Return the last look. Before the first, nothing is known to have changed."""
    record = read_listing(study)
    if "last_look" in record:
        stored = record["last_look"]
        return Look(**stored | {"halt": Halt(stored["halt"])})
    if record.get("halted"):  # This is all that release 0.1 stored.
        return replace(now, halt=Halt.PAUSED_BY_US)
    return now


def _explain_halt(before: Look, now: Look) -> Halt:
    if now.status == ACTIVE:
        return Halt.NONE
    if before.status != ACTIVE and now.n_submissions > before.n_submissions:
        # Somebody got in, so the earlier halt was lifted and this is a new one.
        before = replace(before, halt=Halt.NONE)
    if before.halt is Halt.BY_RESEARCHER:
        return Halt.BY_RESEARCHER
    if now.status == PAUSED:
        return _explain_pause(before, now)
    return _explain_closure(before, now)


def _explain_pause(before: Look, now: Look) -> Halt:
    if before.halt in (Halt.PAUSED_BY_US, Halt.STOPPED_BY_US):
        return Halt.PAUSED_BY_US
    if before.halt is Halt.PAUSED_BY_PROLIFIC:
        return Halt.PAUSED_BY_PROLIFIC
    if now.n_filled < now.n_places and _has_been_full(before, now):
        return Halt.PAUSED_BY_PROLIFIC
    return Halt.BY_RESEARCHER


def _explain_closure(before: Look, now: Look) -> Halt:
    if before.halt is Halt.STOPPED_BY_US:
        return Halt.STOPPED_BY_US
    # A study that fills up is not completed until its work has been reviewed.
    was_cut_short = now.status == COMPLETED and now.n_unreviewed > 0
    if _has_been_full(before, now) and not was_cut_short:
        return Halt.FILLED
    return Halt.BY_RESEARCHER


def _has_been_full(before: Look, now: Look) -> bool:
    """Return whether every place was used at once, now or at some time since the last look."""
    if now.n_finished >= now.n_places:
        return True  # Others may still be under way, if somebody finished after timing out.
    if now.n_under_way:
        return False
    if before.halt is Halt.FILLED and now.n_places == before.n_places:
        return True
    n_used = now.n_finished
    if before.halt is Halt.NONE and now.taken_at - before.taken_at <= _RECENT_SECONDS:
        n_used += now.n_taken_back - before.n_taken_back
    return n_used >= now.n_places
