"""A stand-in for Prolific, written from its public documents, with faults on demand.

The sources are the OpenAPI file, the API's guide to submissions, and the help centre's article on
pausing and stopping. Where they disagree or are silent, a `Reading` chooses the behaviour.
"""

import re
import uuid
from dataclasses import dataclass

from flask import abort

from tests.support.prolific_api import TOKEN, create_api

__all__ = ["FEE", "READINGS", "TOKEN", "StandIn", "on_prolific"]

FEE = 4 / 3

_PUBLIC_URL = "https://study.example.org"
_UNDER_WAY = ("RESERVED", "ACTIVE")
_FINISHED = ("AWAITING REVIEW", "PROCESSING", "APPROVED", "PARTIALLY APPROVED")
_CLOSED = ("AWAITING REVIEW", "COMPLETED")
_SUPPORTED_TAGS = "b|i|em|strong|s|u|h1|h2|ol|ul|li|p"
# For each action, the statuses that allow it and the status that it leads to.
_MOVES = {
    "PUBLISH": (["UNPUBLISHED"], "ACTIVE"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED", "AWAITING REVIEW"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "COMPLETED"),
}


@dataclass(frozen=True)
class Reading:
    """One way to read Prolific's documents. The defaults follow those of the API.

    Attributes:
        stop_awaits_review: A stopped study reads "AWAITING REVIEW" while work is unreviewed.
        stop_is_final: Neither a start nor new places reopen a stopped study.
        pauses_by_itself: A full study is paused when a submission is returned or rejected.
        growth_ends_review: New places reopen a study that awaits review, with no need to start it.
        parent_lists_children: A study's list of submissions includes those to its children.
        after_approval: The status of a submission from its approval until `settle`.
        unknown_submission: The HTTP status for a submission that does not exist.
    """

    stop_awaits_review: bool = False
    stop_is_final: bool = False
    pauses_by_itself: bool = False
    growth_ends_review: bool = True
    parent_lists_children: bool = True
    after_approval: str = "APPROVED"
    unknown_submission: int = 400


READINGS = {
    "api": Reading(),
    "help centre": Reading(
        stop_awaits_review=True,
        stop_is_final=True,
        pauses_by_itself=True,
        after_approval="PROCESSING",
        unknown_submission=404,
    ),
    # Each source may be right in part. Here nothing but the client keeps a stop from being undone.
    "mixed": Reading(
        stop_awaits_review=True,
        pauses_by_itself=True,
        growth_ends_review=False,
        parent_lists_children=False,
        after_approval="AWAITING REVIEW",
    ),
}


def on_prolific(budget=100):
    """Return the `[recruitment]` section of a study that recruits through the API."""
    return {"platform": "prolific", "reward": 1.5, "budget": budget, "public_url": _PUBLIC_URL}


class StandIn:
    """Prolific's rules. The API calls these methods, and so do tests, to play its users.

    Attributes:
        reading: What it does where the sources disagree.
        studies: The studies, by id.
        submissions: The submissions, by id.
        paid: The participant of each reward that has been paid.
        calls: The method, path and JSON body of every request so far.
        fault: A function from a request to None, or to a pair: "before" or "after" the call takes
            effect, and the status with which it then fails.
        retry_after: The `Retry-After` header of a failure.
        waits: The seconds that the client waited between tries, noted by the `platform` fixture.
        app: The API, as a Flask app.
    """

    def __init__(self):
        self.reading = Reading()
        self.studies = {}
        self.submissions = {}
        self.paid = []
        self.calls = []
        self.fault = lambda request: None
        self.retry_after = "0"
        self.waits = []
        self.app = create_api(self)
        self._approved = set()
        self._is_stopped = False

    @property
    def study(self):
        """The only study. Reading this fails if a second one was made."""
        (study,) = self.studies.values()
        return study

    @property
    def committed_cents(self):
        """What all the places would cost if they were filled."""
        return self.price(self.study["reward"], self.study["total_available_places"])

    @property
    def n_open(self):
        """The number of people who could get a place now."""
        if self.study["status"] != "ACTIVE":
            return 0
        return self.study["total_available_places"] - self.count(*_UNDER_WAY, *_FINISHED)

    def count(self, *statuses):
        """Return the number of submissions with any of these statuses."""
        return sum(submission["status"] in statuses for submission in self.submissions.values())

    def price(self, reward, n_places):
        """Return what places cost, in cents."""
        return reward * n_places * FEE

    def create_study(self, draft):
        """Store and return a draft."""
        key = _make_id()
        description = re.sub(rf"<(?!/?({_SUPPORTED_TAGS})>)[^>]*>", "", draft["description"])
        self.studies[key] = draft | {"id": key, "status": "UNPUBLISHED", "description": description}
        return self.studies[key]

    def move(self, action):
        """Publish, pause, start or stop the study."""
        allowed_statuses, new_status = _MOVES[action]
        if self.study["status"] not in allowed_statuses:
            abort(400)
        if action == "START":
            self._undo_stop()
        self._is_stopped = action == "STOP"
        self.study["status"] = new_status
        self._follow_submissions()

    def set_places(self, n_places):
        """Raise the number of places, which reopens a completed study but not a paused one."""
        n_added = n_places - self.study["total_available_places"]
        if n_added < 0:
            abort(400)
        reopened = _CLOSED if self.reading.growth_ends_review else ("COMPLETED",)
        if n_added > 0 and self.study["status"] in reopened:
            self._undo_stop()
            self.study["status"] = "ACTIVE"
        self.study["total_available_places"] = n_places

    def admit(self, person=None, child=None):
        """Return a new submission's id and link, or None if no place is open.

        Args:
            person: The id of a participant who comes again. By default it is a new one.
            child: The id of the child study that takes them, as in a sample with quotas.
        """
        if self.n_open <= 0:
            return None
        key = _make_id()
        submission = {
            "id": key,
            "participant": person or _make_id(),
            "study_id": child or self.study["id"],
            "parent_study_id": self.study["id"] if child else None,
            "status": "ACTIVE",
            "completed_at": None,
            "bonus_payments": [],
        }
        self.submissions[key] = submission
        link = self.study["external_study_url"].removeprefix(_PUBLIC_URL)
        link = link.replace("{{%PROLIFIC_PID%}}", submission["participant"])
        link = link.replace("{{%SESSION_ID%}}", key)
        return key, link.replace("{{%STUDY_ID%}}", submission["study_id"])

    def end_submission(self, key, status="AWAITING REVIEW"):
        """Have a participant finish or, with another status, leave or be rejected."""
        was_full = self.study["status"] == "AWAITING REVIEW" and not self._is_stopped
        self.submissions[key]["status"] = status
        if status == "AWAITING REVIEW":
            self.submissions[key]["completed_at"] = "2027-01-01T12:00:00Z"
        if was_full and status in ("RETURNED", "REJECTED") and self.reading.pauses_by_itself:
            self.study["status"] = "PAUSED"
        self._follow_submissions()

    def approve(self, key):
        """Approve a submission and pay for it. A repeat is ignored."""
        if key in self._approved:
            return
        submission = self.submissions[key]
        if submission["status"] != "AWAITING REVIEW":
            abort(400)
        self._approved.add(key)
        self.paid.append(submission["participant"])
        submission["status"] = self.reading.after_approval
        self._follow_submissions()

    def settle(self):
        """Let time pass, so that every approval shows."""
        for key in self._approved:
            self.submissions[key]["status"] = "APPROVED"
        self._follow_submissions()

    def _undo_stop(self):
        if self._is_stopped and self.reading.stop_is_final:
            abort(400)
        self._is_stopped = False

    def _follow_submissions(self):
        """Close a study that is full. A closed one awaits review for as long as its work does."""
        status = self.study["status"]
        is_full = self.count(*_FINISHED) >= self.study["total_available_places"]
        if status not in _CLOSED and not (status == "ACTIVE" and is_full):
            return
        awaits_review = self.count("AWAITING REVIEW", "PROCESSING") > 0
        if self._is_stopped and not self.reading.stop_awaits_review:
            awaits_review = False
        self.study["status"] = "AWAITING REVIEW" if awaits_review else "COMPLETED"


def _make_id():
    return uuid.uuid4().hex[:24]
