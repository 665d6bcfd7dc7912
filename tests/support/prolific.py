"""A stand-in for Prolific, written from its API description, with faults on demand."""

import math
import uuid

from flask import Flask, abort, request

TOKEN = "stand-in-token-0123456789"
FEE = 4 / 3
_HOLDING = ("RESERVED", "ACTIVE", "AWAITING REVIEW", "APPROVED")
_MOVES = {
    "PUBLISH": (["UNPUBLISHED"], "ACTIVE"),
    "PAUSE": (["ACTIVE"], "PAUSED"),
    "START": (["PAUSED", "AWAITING REVIEW"], "ACTIVE"),
    "STOP": (["ACTIVE", "PAUSED"], "COMPLETED"),
}


class StandIn:
    """`fault(request)` gives None, or ("before" or "after" the call takes effect, a status)."""

    def __init__(self):
        self.studies, self.submissions, self.calls = {}, {}, []
        self.fault = lambda request: None
        self.app = app = Flask(__name__)
        app.before_request(self._begin)
        app.after_request(self._end)
        for rule, methods, view in [
            ("studies/", ["GET"], lambda: self._page(list(self.studies.values()))),
            ("studies/", ["POST"], self._create),
            ("studies/<key>/", ["GET", "PATCH"], self._read_or_change),
            ("studies/<key>/transition/", ["POST"], self._move),
            ("study-cost-calculator/", ["POST"], self._price),
            ("submissions/", ["GET"], self._list_submissions),
            ("submissions/<key>/", ["GET"], lambda key: self.submissions.get(key) or abort(404)),
            ("submissions/<key>/transition/", ["POST"], self._approve),
        ]:
            app.add_url_rule(f"/api/v1/{rule}", f"{rule}{methods}", view, methods=methods)

    @property
    def study(self):
        (study,) = self.studies.values()
        return study

    @property
    def committed_cents(self):
        """What all open places would cost if they were filled."""
        return self.study["total_available_places"] * self.study["reward"] * FEE

    def count(self, *statuses):
        return sum(each["status"] in statuses for each in self.submissions.values())

    def admit(self):
        """The link of a new participant, if a place is open."""
        if (
            self.study["status"] != "ACTIVE"
            or self.count(*_HOLDING) >= self.study["total_available_places"]
        ):
            return None
        key, person = uuid.uuid4().hex[:24], uuid.uuid4().hex[:24]
        self.submissions[key] = {
            "id": key,
            "participant": person,
            "study_id": self.study["id"],
            "status": "ACTIVE",
        }
        link = self.study["external_study_url"].removeprefix("https://study.example.org")
        for name, value in (
            ("PROLIFIC_PID", person),
            ("SESSION_ID", key),
            ("STUDY_ID", self.study["id"]),
        ):
            link = link.replace("{{%" + name + "%}}", value)
        return key, link

    def end_submission(self, key, status="AWAITING REVIEW"):
        self.submissions[key]["status"] = status
        if (
            self.study["status"] == "ACTIVE"
            and self.count(*_HOLDING[2:]) >= self.study["total_available_places"]
        ):
            self.study["status"] = "AWAITING REVIEW"

    def _begin(self):
        self.calls.append((request.method, request.path, request.get_json(silent=True)))
        request.fault = self.fault(request)
        if request.headers.get("Authorization") != f"Token {TOKEN}":
            return {"error": {"status": 401, "detail": request.headers.get("Authorization")}}, 401
        return self._fail() if request.fault and request.fault[0] == "before" else None

    def _end(self, response):
        return (
            self.app.make_response(self._fail())
            if request.fault and request.fault[0] == "after"
            else response
        )

    def _fail(self):
        return {"error": {"status": request.fault[1]}}, request.fault[1], {"Retry-After": "0"}

    def _page(self, rows):
        page = request.args.get("page", 1, type=int)
        size = min(request.args.get("page_size", 20, type=int), 60)
        if page > max(1, math.ceil(len(rows) / size)):
            abort(404)
        following = f"{request.base_url}?page={page + 1}" if page * size < len(rows) else None
        return {
            "results": rows[(page - 1) * size : page * size],
            "_links": {"next": {"href": following}},
        }

    def _create(self):
        needed = {
            "name",
            "description",
            "external_study_url",
            "prolific_id_option",
            "total_available_places",
        }
        codes = [each["code"] for each in request.json["completion_codes"]]
        if not needed | {"estimated_completion_time", "reward"} <= request.json.keys() or len(
            set(codes)
        ) < len(codes):
            abort(400)
        key = uuid.uuid4().hex[:24]
        self.studies[key] = request.json | {"id": key, "status": "UNPUBLISHED"}
        return self.studies[key], 201

    def _read_or_change(self, key):
        study = self.studies.get(key) or abort(404)
        if request.method == "PATCH":
            if (total := request.json["total_available_places"]) < study["total_available_places"]:
                abort(400)
            if total > study["total_available_places"] and study["status"] in (
                "AWAITING REVIEW",
                "COMPLETED",
            ):
                study["status"] = "ACTIVE"
            study["total_available_places"] = total
        return study

    def _move(self, key):
        before, after = _MOVES[request.json["action"]]
        if self.studies[key]["status"] not in before:
            abort(400)
        self.studies[key]["status"] = after
        return self.studies[key]

    def _price(self):
        return {"total_cost": request.json["reward"] * request.json["total_available_places"] * FEE}

    def _list_submissions(self):
        own = [
            each for each in self.submissions.values() if each["study_id"] == request.args["study"]
        ]
        return self._page(
            [
                {"id": each["id"], "participant_id": each["participant"], "status": each["status"]}
                for each in own
            ]
        )

    def _approve(self, key):
        if (
            request.json["action"] != "APPROVE"
            or self.submissions[key]["status"] not in _HOLDING[2:]
        ):
            abort(400)
        self.submissions[key]["status"] = "APPROVED"
        return self.submissions[key]


def on_prolific(budget=100):
    return {
        "platform": "prolific",
        "reward": 1.5,
        "budget": budget,
        "public_url": "https://study.example.org",
    }
