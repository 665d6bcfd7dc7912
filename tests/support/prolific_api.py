"""The stand-in for Prolific as a REST API: its addresses, pages, token and faults."""

import math

from flask import Blueprint, Flask, abort, current_app, request
from werkzeug.local import LocalProxy

TOKEN = "stand-in-token-0123456789"

_LARGEST_PAGE = 60
_REQUIRED_IN_A_DRAFT = {
    "name",
    "description",
    "external_study_url",
    "prolific_id_option",
    "total_available_places",
    "estimated_completion_time",
    "reward",
}

api = Blueprint("api", __name__, url_prefix="/api/v1")
platform = LocalProxy(lambda: current_app.config["STAND_IN"])


def create_api(stand_in):
    """Return the Flask app through which a client reaches the stand-in."""
    app = Flask(__name__)
    app.config["STAND_IN"] = stand_in
    app.register_blueprint(api)
    return app


@api.before_app_request
def begin():
    platform.calls.append((request.method, request.path, request.get_json(silent=True)))
    request.fault = platform.fault(request)
    authorization = request.headers.get("Authorization")
    if authorization != f"Token {TOKEN}":
        return {"error": {"status": 401, "detail": authorization}}, 401
    return _fail_if_due("before")


@api.after_app_request
def end(response):
    return _fail_if_due("after") or response


@api.get("/studies/")
def list_studies():
    return _cut_page(list(platform.studies.values()))


@api.post("/studies/")
def create_study():
    codes = [entry["code"] for entry in request.json["completion_codes"]]
    if not _REQUIRED_IN_A_DRAFT.issubset(request.json) or len(set(codes)) < len(codes):
        abort(400)
    return platform.create_study(request.json), 201


@api.get("/studies/<key>/")
def read_study(key):
    return platform.studies.get(key) or abort(404)


@api.patch("/studies/<key>/")
def set_places(key):
    study = read_study(key)
    platform.set_places(request.json["total_available_places"])
    return study


@api.post("/studies/<key>/transition/")
def move_study(key):
    study = read_study(key)
    platform.move(request.json["action"])
    return study


@api.post("/study-cost-calculator/")
def price():
    order = request.json
    return {"total_cost": platform.price(order["reward"], order["total_available_places"])}


@api.get("/submissions/")
def list_submissions():
    rows = []
    for submission in platform.submissions.values():
        listed_under = [submission["study_id"]]
        if platform.reading.parent_lists_children:
            listed_under.append(submission["parent_study_id"])
        if request.args["study"] in listed_under:
            row = {key: submission[key] for key in ("id", "status", "completed_at")}
            # The list has another name for the participant than a single record has.
            rows.append(row | {"participant_id": submission["participant"]})
    return _cut_page(rows)


@api.get("/submissions/<key>/")
def read_submission(key):
    return platform.submissions.get(key) or abort(platform.reading.unknown_submission)


@api.post("/submissions/<key>/transition/")
def approve(key):
    submission = read_submission(key)
    if request.json["action"] != "APPROVE":
        abort(400)
    platform.approve(key)
    return submission


def _fail_if_due(moment):
    if not request.fault or request.fault[0] != moment:
        return None
    status = request.fault[1]
    headers = {"Retry-After": platform.retry_after}
    return current_app.make_response(({"error": {"status": status}}, status, headers))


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
