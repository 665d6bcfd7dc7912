"""The page for a request that was refused or failed."""

from contextlib import suppress
from http import HTTPStatus

from flask import Blueprint, g, make_response, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, Unauthorized

from crowdclean.core.errors import (
    AdmissionError,
    CrowdcleanError,
    IdInUseError,
    NotFoundError,
    PlatformError,
    SubmissionError,
)
from crowdclean.recruitment.admission import ReturnCodeError
from crowdclean.web.safety import WORKER_BLUEPRINTS
from crowdclean.web.visits import RETRY_SECONDS, find_study, render

blueprint = Blueprint("errors", __name__)


@blueprint.app_errorhandler(CrowdcleanError)
@blueprint.app_errorhandler(HTTPException)
def apologise(error: Exception) -> ResponseReturnValue:
    """Show an error in the study's own wording. Our messages are for researchers only."""
    # The CSRF check comes before the view, so the study may not have been looked up yet.
    if "study" not in g and request.blueprint in WORKER_BLUEPRINTS and request.view_args:
        with suppress(NotFoundError):
            find_study(request.view_args["name"])
    status, key = _classify(error)
    response = make_response(render("error.html", key=key), status)
    if isinstance(error, PlatformError):
        response.headers["Refresh"] = RETRY_SECONDS
    return response


def _classify(error: Exception) -> tuple[int, str]:
    """Return the HTTP status for an error, and the key of the wording that explains it."""
    match error:
        case IdInUseError():
            return 409, "id_in_use"
        case ReturnCodeError():
            return 403, "bad_return_code"
        case AdmissionError():
            return 403, "bad_link"
        case NotFoundError():
            return 404, "bad_link"
        case SubmissionError():
            return 400, "bad_answers"
        case CSRFError():
            return 400, "no_cookie"
        case Unauthorized():
            return 403, "no_cookie"
        case HTTPException(code=int(code)) if code <= HTTPStatus.METHOD_NOT_ALLOWED:
            return code, "bad_link"
        case HTTPException(code=int(code)) if code < HTTPStatus.TOO_MANY_REQUESTS:
            return code, "bad_answers"
    return getattr(error, "code", 503), "busy"
