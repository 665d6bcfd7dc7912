"""The workers' pages.

One address always shows the stage that a worker is at, so reloading and going back are safe.
"""

import math
import secrets
from contextlib import suppress
from http import HTTPStatus

from flask import (
    Blueprint,
    abort,
    current_app,
    g,
    make_response,
    redirect,
    render_template,
    request,
    session,
    url_for,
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
from crowdclean.settings import Wording
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.tasks import get_task_kind
from crowdclean.web.safety import limit_joins
from crowdclean.web.task_page import choose_texts, describe_task

blueprint = Blueprint("workers", __name__)
blueprint.add_app_template_filter(fill)

_RETRY_SECONDS = "3"


@blueprint.get("/join/<name>")
def join(name: str) -> ResponseReturnValue:
    """Admit an arrival, give them a cookie, and send them to their page."""
    study = _find_study(name)
    known = _find_worker(study)
    if known and not request.args:
        return _go_on(study)
    arrival = read_arrival(study, request.args)
    if known is None or arrival.participant != known.participant:
        limit_joins(study)
        verify(study, arrival, request.args)
        worker = runner.join(study, arrival.participant, arrival.session)
        session.permanent = True
        session[f"study {study.id}"] = [worker.id, worker.key]
    return _go_on(study)


@blueprint.get("/study/<name>")
def show(name: str) -> ResponseReturnValue:
    """Show the page of the stage that the worker is at."""
    study, worker = _require_worker(name)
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
        return _render(template, **context, **describe_task(study, assignment.task))
    if worker.stage is Stage.TASK:
        minutes = math.ceil(assignment.wait_left_seconds / 60)
        page = _render("wait.html", **context, minutes=minutes, has_worked=assignment.has_worked)
        return page, {"Refresh": _RETRY_SECONDS}
    if worker.stage is Stage.EXIT:
        return _render("exit.html", **context, exit=find_exit(study, worker))
    return _render(f"{worker.stage}.html", **context)


@blueprint.post("/study/<name>/consent")
def consent(name: str) -> ResponseReturnValue:
    """Take the worker's consent or refusal."""
    study, worker = _require_worker(name)
    runner.answer_consent(study, worker.id, agreed="decline" not in request.form)
    return _go_on(study)


@blueprint.post("/study/<name>/instructions")
def instructions(name: str) -> ResponseReturnValue:
    """Note that the worker has read the instructions."""
    study, worker = _require_worker(name)
    runner.read_instructions(study, worker.id)
    return _go_on(study)


@blueprint.post("/study/<name>/quiz")
def quiz(name: str) -> ResponseReturnValue:
    """Mark the worker's answers to the quiz."""
    study, worker = _require_worker(name)
    answers = _read_answers("answer", len(study.settings.quiz))
    runner.answer_quiz(study, worker.id, answers, attempt=request.form.get("attempt", 0, type=int))
    return _go_on(study)


@blueprint.post("/study/<name>/task/<int(max=1000000):number>")
def task(name: str, number: int) -> ResponseReturnValue:
    """Take a task's answers or, if the form has the field `save`, keep them as a draft.

    The page's script saves "quietly" as the worker reads, which also renews the lease.
    """
    study, worker = _require_worker(name)
    form = get_task_kind(study.settings).select_fields(request.form.to_dict(flat=False))
    checks = _read_answers("check", study.settings.crowd.attention_checks)
    if "save" not in request.form:
        runner.submit(study, worker.id, number, form, checks)
        return _go_on(study)
    draft = form | {"checks": checks, "step": request.form.getlist("step")[:1]}
    runner.save_draft(study, worker.id, number, draft)
    if request.form["save"] == "quietly":
        return "", 204
    return _go_on(study, anchor="review")


@blueprint.post("/study/<name>/stop")
def stop(name: str) -> ResponseReturnValue:
    """End the turn of a worker who wants no further task."""
    study, worker = _require_worker(name)
    runner.stop_working(study, worker.id)
    return _go_on(study)


@blueprint.post("/study/<name>/survey")
def survey(name: str) -> ResponseReturnValue:
    """Take the worker's answers to the survey."""
    study, worker = _require_worker(name)
    questions = [entry.question for entry in study.settings.survey]
    answers = _read_answers("answer", len(questions))
    runner.answer_survey(study, worker.id, dict(zip(questions, answers, strict=True)))
    return _go_on(study)


@blueprint.app_errorhandler(CrowdcleanError)
@blueprint.app_errorhandler(HTTPException)
def apologise(error: Exception) -> ResponseReturnValue:
    """Show an error in the study's own wording. Our messages are for researchers only."""
    # The CSRF check comes before the view, so the study may not have been looked up yet.
    if "study" not in g and request.blueprint == blueprint.name and request.view_args:
        with suppress(NotFoundError):
            _find_study(request.view_args["name"])
    status, key = _classify(error)
    response = make_response(_render("error.html", key=key), status)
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


def _render(template: str, **context: object) -> str:
    wording = g.study.settings.wording if "study" in g else Wording()
    return render_template(template, wording=wording, **context)


def _go_on(study: StoredStudy, anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(".show", name=study.name, _anchor=anchor), 303)


def _read_answers(prefix: str, n_answers: int) -> list[str]:
    return [request.form.get(f"{prefix}-{number}", "") for number in range(n_answers)]


def _find_study(name: str) -> StoredStudy:
    study: StoredStudy = current_app.config["STORE"].get_study(name)
    if study.simulated:
        raise NotFoundError("A simulated study takes no people.")
    g.study = study
    return study


def _find_worker(study: StoredStudy) -> WorkerRecord | None:
    """Return the worker whom the request's cookie stands for, if it is still valid."""
    cookie = session.get(f"study {study.id}")
    if not cookie:
        return None
    worker_id, key = cookie
    with study.read() as transaction:
        worker = transaction.workers.get(worker_id)
    if not secrets.compare_digest(worker.key, key):
        return None
    return worker


def _require_worker(name: str) -> tuple[StoredStudy, WorkerRecord]:
    study = _find_study(name)
    worker = _find_worker(study)
    if worker is None:
        abort(401)
    return study, worker
