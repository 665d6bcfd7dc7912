"""What the researcher's views share: signing in and out, the frame of a page, and errors."""

import secrets
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    flash,
    get_flashed_messages,
    redirect,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, generate_csrf
from werkzeug.exceptions import HTTPException

from crowdclean.core.errors import CrowdcleanError, NotFoundError, StorageError
from crowdclean.core.templates import load_templates
from crowdclean.storage import Store, StoredStudy, WorkerRecord

blueprint = Blueprint("researcher", __name__)

_NO_PAGE = "There is no such page"
_NOT_DONE = "That cannot be done"


def require_token() -> ResponseReturnValue | None:
    """Let only the researcher in. A link's token becomes a cookie, and leaves the address bar."""
    if request.endpoint == "dashboard.researcher.style":  # The page for signing in needs it too.
        return None
    if accept_token() and "token" in request.args:
        return redirect(drop_token())
    if session.get("researcher"):
        return None
    destination = request.path if request.method == "GET" else _locate_root()
    page = render("sign_in.html", destination=destination, is_wrong=bool(_read_token()))
    return page, HTTPStatus.FORBIDDEN


def accept_token() -> bool:
    """Return whether the request has the researcher's token. If so, its browser gets the cookie."""
    is_right = has_token(current_app.config["RESEARCHER_TOKEN"])
    if is_right:
        session["researcher"] = True
    return is_right


def has_token(token: str) -> bool:
    """Return whether the request has this token in its query or header, alone or in a link."""
    given = _read_token().rpartition("token=")[2].strip()
    return secrets.compare_digest(given.encode(), token.encode())


def drop_token() -> str:
    """Return the request's address without its token."""
    query = [(key, value) for key, value in request.args.items(multi=True) if key != "token"]
    return f"{request.path}?{urlencode(query)}".removesuffix("?")


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    """Take the researcher's rights from this browser. A worker's place in it stays."""
    session.pop("researcher")
    flash("You have signed out.")
    return redirect(_locate_root(), HTTPStatus.SEE_OTHER)


@blueprint.get("/style.css")
def style() -> ResponseReturnValue:
    """Send the report's style sheet, which the dashboard shares."""
    return Response(_fill_in("report.css"), mimetype="text/css")


@blueprint.get("/refresh.js")
def script() -> ResponseReturnValue:
    """Send the script that keeps a page up to date."""
    return Response(_fill_in("refresh.js"), mimetype="text/javascript")


@blueprint.route("/<name>/<path:rest>", methods=["GET", "POST"])
def refuse_unknown(name: str, rest: str) -> ResponseReturnValue:
    """Catch every other address, which would otherwise get the error page for workers."""
    abort(HTTPStatus.NOT_FOUND)


def explain_error(error: CrowdcleanError | HTTPException) -> ResponseReturnValue:
    """Say what went wrong, on a page that leads back to the study and to the list of studies."""
    status, heading, explanation = describe_error(error)
    name = (request.view_args or {}).get("name")
    base = None
    # After a failure of the server's own, the database may be what cannot be reached.
    may_look = status < HTTPStatus.INTERNAL_SERVER_ERROR and session.get("researcher")
    if may_look and name in get_store().list_names():
        base = locate_study(name)
    return render("problem.html", heading=heading, explanation=explanation, base=base), status


def get_store() -> Store:
    """Return the database of the app that serves this request."""
    store: Store = current_app.config["STORE"]
    return store


def find_worker(study: StoredStudy, name: str) -> WorkerRecord:
    """Return the worker with this pseudonym or participant's id, or raise a `NotFoundError`."""
    with study.read() as transaction:
        return transaction.workers.get_named(name)


def locate_study(name: str) -> str:
    """Return the address of a study's first page, under which its other pages lie."""
    return url_for("dashboard.show", name=name, page="curves")


def describe_frame() -> dict[str, Any]:
    """Return what `researcher.html`, the frame of every page, is filled in with."""
    return {
        "root": _locate_root(),
        "icon": url_for("static", filename="icon.svg"),
        "csrf_token": generate_csrf() if session.get("researcher") else None,
        "messages": get_flashed_messages(),
    }


def render(template: str, **values: object) -> str:
    """Return a page that needs no analysis, from a file of `report/templates`."""
    return _fill_in(template, **describe_frame(), **values)


def _fill_in(template: str, **values: object) -> str:
    return load_templates().get_template(f"report/templates/{template}").render(**values)


def _locate_root() -> str:
    return url_for("dashboard.index")


def _read_token() -> str:
    in_header = request.headers.get("Authorization", "").removeprefix("Bearer ")
    return request.args.get("token") or in_header


def describe_error(error: CrowdcleanError | HTTPException) -> tuple[int, str, str]:
    """Return an error's HTTP status, a heading for it, and what the researcher should know."""
    match error:
        case NotFoundError():
            return 404, _NO_PAGE, str(error)
        case StorageError():
            return 503, "The database failed", str(error)
        case CrowdcleanError():
            return 400, _NOT_DONE, str(error)
        case CSRFError():
            advice = "The form does not match this browser's cookie. Open its page again."
            return 400, "Nothing was done", advice
        case HTTPException(code=404):
            return 404, _NO_PAGE, f"The dashboard has nothing at {request.path}."
        case HTTPException(code=int(code)) if code < HTTPStatus.INTERNAL_SERVER_ERROR:
            return code, _NOT_DONE, str(error.description)
    return 500, "The server failed", "Its log says why. Try again in a moment."
