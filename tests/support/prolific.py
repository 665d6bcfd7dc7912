"""A stand-in for Prolific, written from its API description, with faults on demand."""

import math
import uuid

from flask import Flask, abort, request

TOKEN = "stand-in-token-0123456789"
FEE = 4 / 3

_PUBLIC_URL = "https://study.example.org"
_LARGEST_PAGE = 60
_FINISHED = ("AWAITING REVIEW", "APPROVED")
_HOLDING_A_PLACE = ("RESERVED", "ACTIVE", *_FINISHED)
# For each action, the statuses that allow it and the status that it leads to.
_MOVES = {
    "PUBLISH": (["UNPUBLISHED"], "ACTIVE"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED", "AWAITING REVIEW"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "COMPLETED"),
}
_REQUIRED_IN_A_DRAFT = {
    "name",
    "description",
    "external_study_url",
    "prolific_id_option",
    "total_available_places",
    "estimated_completion_time",
    "reward",
}


def on_prolific(budget=100):
    """Return the `[recruitment]` section of a study that recruits through the API."""
    return {"platform": "prolific", "reward": 1.5, "budget": budget, "public_url": _PUBLIC_URL}


class StandIn:
    """Prolific's API as a Flask app, with methods that play the participants.

    Attributes:
        studies: The studies, by id.
        submissions: The submissions, by id.
        calls: The method, path and JSON body of every request so far.
        fault: A function from a request to None, or to a pair: "before" or "after" the call takes
            effect, and the status with which it then fails.
        retry_after: The `Retry-After` header of a failure.
        waits: The seconds that the client waited between tries, noted by the `platform` fixture.
    """

    def __init__(self):
        self.studies = {}
        self.submissions = {}
        self.calls = []
        self.fault = lambda request: None
        self.retry_after = "0"
        self.waits = []
        self.app = self._create_app()

    @property
    def study(self):
        """The only study. Reading this fails if a second one was made."""
        (study,) = self.studies.values()
        return study

    @property
    def committed_cents(self):
        """What all the places would cost if they were filled."""
        return self.study["total_available_places"] * self.study["reward"] * FEE

    def count(self, *statuses):
        """Return the number of submissions with any of these statuses."""
        return sum(submission["status"] in statuses for submission in self.submissions.values())

    def admit(self):
        """Return a new participant's submission id and link, or None if no place is open."""
        is_full = self.count(*_HOLDING_A_PLACE) >= self.study["total_available_places"]
        if self.study["status"] != "ACTIVE" or is_full:
            return None
        key = _make_id()
        person = _make_id()
        self.submissions[key] = {
            "id": key,
            "participant": person,
            "study_id": self.study["id"],
            "status": "ACTIVE",
        }
        link = self.study["external_study_url"].removeprefix(_PUBLIC_URL)
        link = link.replace("{{%PROLIFIC_PID%}}", person)
        link = link.replace("{{%SESSION_ID%}}", key)
        link = link.replace("{{%STUDY_ID%}}", self.study["id"])
        return key, link

    def end_submission(self, key, status="AWAITING REVIEW"):
        """Have a participant finish or, with another status, leave."""
        self.submissions[key]["status"] = status
        all_finished = self.count(*_FINISHED) >= self.study["total_available_places"]
        if self.study["status"] == "ACTIVE" and all_finished:
            self.study["status"] = "AWAITING REVIEW"

    def _create_app(self):
        app = Flask(__name__)
        app.before_request(self._begin)
        app.after_request(self._end)
        app.get("/api/v1/studies/")(self._list_studies)
        app.post("/api/v1/studies/")(self._create_study)
        app.get("/api/v1/studies/<key>/")(self._read_study)
        app.patch("/api/v1/studies/<key>/")(self._set_places)
        app.post("/api/v1/studies/<key>/transition/")(self._move_study)
        app.post("/api/v1/study-cost-calculator/")(self._price)
        app.get("/api/v1/submissions/")(self._list_submissions)
        app.get("/api/v1/submissions/<key>/")(self._read_submission)
        app.post("/api/v1/submissions/<key>/transition/")(self._approve)
        return app

    def _begin(self):
        self.calls.append((request.method, request.path, request.get_json(silent=True)))
        request.fault = self.fault(request)
        authorization = request.headers.get("Authorization")
        if authorization != f"Token {TOKEN}":
            return {"error": {"status": 401, "detail": authorization}}, 401
        return self._fail_if_due("before")

    def _end(self, response):
        return self._fail_if_due("after") or response

    def _fail_if_due(self, moment):
        if not request.fault or request.fault[0] != moment:
            return None
        status = request.fault[1]
        headers = {"Retry-After": self.retry_after}
        return self.app.make_response(({"error": {"status": status}}, status, headers))

    def _list_studies(self):
        return _cut_page(list(self.studies.values()))

    def _create_study(self):
        draft = request.json
        codes = [entry["code"] for entry in draft["completion_codes"]]
        if not _REQUIRED_IN_A_DRAFT.issubset(draft) or len(set(codes)) < len(codes):
            abort(400)
        key = _make_id()
        self.studies[key] = draft | {"id": key, "status": "UNPUBLISHED"}
        return self.studies[key], 201

    def _read_study(self, key):
        if key not in self.studies:
            abort(404)
        return self.studies[key]

    def _set_places(self, key):
        study = self._read_study(key)
        n_places = request.json["total_available_places"]
        n_added = n_places - study["total_available_places"]
        if n_added < 0:
            abort(400)
        if n_added > 0 and study["status"] in ("AWAITING REVIEW", "COMPLETED"):
            study["status"] = "ACTIVE"
        study["total_available_places"] = n_places
        return study

    def _move_study(self, key):
        study = self._read_study(key)
        allowed_statuses, new_status = _MOVES[request.json["action"]]
        if study["status"] not in allowed_statuses:
            abort(400)
        study["status"] = new_status
        return study

    def _price(self):
        return {"total_cost": request.json["reward"] * request.json["total_available_places"] * FEE}

    def _list_submissions(self):
        rows = []
        for key, submission in self.submissions.items():
            if submission["study_id"] == request.args["study"]:
                # Prolific's list has another name for the participant than its single record has.
                person = submission["participant"]
                rows.append({"id": key, "participant_id": person, "status": submission["status"]})
        return _cut_page(rows)

    def _read_submission(self, key):
        if key not in self.submissions:
            abort(404)
        return self.submissions[key]

    def _approve(self, key):
        submission = self._read_submission(key)
        if request.json["action"] != "APPROVE" or submission["status"] not in _FINISHED:
            abort(400)
        submission["status"] = "APPROVED"
        return submission


def _make_id():
    return uuid.uuid4().hex[:24]


def _cut_page(rows):
    page = request.args.get("page", 1, type=int)
    size = min(request.args.get("page_size", 20, type=int), _LARGEST_PAGE)
    n_pages = max(1, math.ceil(len(rows) / size))
    if page > n_pages:
        abort(404)
    next_url = None
    if page < n_pages:
        next_url = f"{request.base_url}?page={page + 1}"
    start = (page - 1) * size
    return {"results": rows[start : start + size], "_links": {"next": {"href": next_url}}}
