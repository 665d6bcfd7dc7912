"""The workers' pages.

One address always shows the stage that a worker is at, so reloading and going back are safe.
"""

import math
from contextlib import suppress
from http import HTTPStatus

from flask import (
    Blueprint,
    g,
    make_response,
    request,
    session,
)
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, Unauthorized

from crowdclean import runner
from crowdclean.core.errors import (
    AdmissionError,
    CrowdcleanError,
    IdInUseError,
    NotFoundError,
    PlatformError,
    SubmissionError,
)
from crowdclean.core.states import Stage
from crowdclean.modalities import get_modality
from crowdclean.recruitment.admission import read_arrival, verify
from crowdclean.recruitment.links import find_exit
from crowdclean.settings.wording import fill
from crowdclean.tasks import get_task_kind
from crowdclean.web.safety import limit_joins
from crowdclean.web.task_page import choose_texts, describe_task
from crowdclean.web.visits import (
    find_study,
    find_worker,
    go_on,
    read_answers,
    render,
    require_worker,
)

blueprint = Blueprint("workers", __name__)
blueprint.add_app_template_filter(fill)

_RETRY_SECONDS = "3"


@blueprint.get("/join/<name>")
def join(name: str) -> ResponseReturnValue:
    """Admit an arrival, give them a cookie, and send them to their page."""
    study = find_study(name)
    known = find_worker(study)
    if known and not request.args:
        return go_on(study)
    arrival = read_arrival(study, request.args)
    if known is None or arrival.participant != known.participant:
        limit_joins(study)
        verify(study, arrival, request.args)
        worker = runner.join(study, arrival.participant, arrival.session)
        worker = runner.take_over(study, worker.id, worker.key, worker.session)
        session.permanent = True
        session[f"study {study.id}"] = [worker.id, worker.key]
    return go_on(study)


@blueprint.get("/study/<name>")
def show(name: str) -> ResponseReturnValue:
    """Show the page of the stage that the worker is at."""
    study, worker = require_worker(name)
    assignment = runner.Assignment(worker)
    if worker.stage is Stage.TASK:
        assignment = runner.assign_task(study, worker.id)
        worker = assignment.worker
    task_kind = get_task_kind(study.settings)
    context = {
        "study": study,
        "worker": worker,
        "texts": choose_texts(study),
        "modality": get_modality(study.settings),
        "task_kind": task_kind,
    }
    if assignment.task:
        template = task_kind.locate_template("task.html")
        return render(template, **context, **describe_task(study, assignment.task))
    if worker.stage is Stage.TASK:
        minutes = math.ceil(assignment.wait.left_seconds / 60)
        has_worked = assignment.wait.has_worked
        page = render("wait.html", **context, minutes=minutes, has_worked=has_worked)
        return page, {"Refresh": _RETRY_SECONDS}
    if worker.stage is Stage.EXIT:
        return render("exit.html", **context, exit=find_exit(study, worker))
    return render(f"{worker.stage}.html", **context)


@blueprint.post("/study/<name>/consent")
def consent(name: str) -> ResponseReturnValue:
    """Take the worker's consent or refusal."""
    study, worker = require_worker(name)
    runner.answer_consent(study, worker.id, agreed="decline" not in request.form)
    return go_on(study)


@blueprint.post("/study/<name>/instructions")
def instructions(name: str) -> ResponseReturnValue:
    """Note that the worker has read the instructions."""
    study, worker = require_worker(name)
    runner.read_instructions(study, worker.id)
    return go_on(study)


@blueprint.post("/study/<name>/quiz")
def quiz(name: str) -> ResponseReturnValue:
    """Mark the worker's answers to the quiz."""
    study, worker = require_worker(name)
    answers = read_answers("answer", len(study.settings.quiz))
    runner.answer_quiz(study, worker.id, answers, attempt=request.form.get("attempt", 0, type=int))
    return go_on(study)


@blueprint.post("/study/<name>/survey")
def survey(name: str) -> ResponseReturnValue:
    """Take the worker's answers to the survey."""
    study, worker = require_worker(name)
    questions = [entry.question for entry in study.settings.survey]
    answers = read_answers("answer", len(questions))
    runner.answer_survey(study, worker.id, dict(zip(questions, answers, strict=True)))
    return go_on(study)


@blueprint.app_errorhandler(CrowdcleanError)
@blueprint.app_errorhandler(HTTPException)
def apologise(error: Exception) -> ResponseReturnValue:
    """Show an error in the study's own wording. Our messages are for researchers only."""
    # The CSRF check comes before the view, so the study may not have been looked up yet.
    if "study" not in g and request.blueprint in ("workers", "tasks") and request.view_args:
        with suppress(NotFoundError):
            find_study(request.view_args["name"])
    status, key = _classify(error)
    response = make_response(render("error.html", key=key), status)
    if isinstance(error, PlatformError):
        response.headers["Refresh"] = _RETRY_SECONDS
    return response


def _classify(error: Exception) -> tuple[int, str]:
    """Return the HTTP status for an error, and the key of the wording that explains it."""
    match error:
        case IdInUseError():
            return 409, "id_in_use"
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
