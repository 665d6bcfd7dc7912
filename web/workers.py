"""The worker's path. One address always shows where they stand, so reloading and going back are safe."""

import math
import secrets
from contextlib import suppress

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
    study = _find_study(name)
    known = _find_worker(study)
    if known is None or request.args:
        arrival = read_arrival(study, request.args)
        if known is None or arrival.participant != known.participant:
            limit_joins(study)
            verify(study, arrival, request.args)
            worker = runner.join(study, *arrival)
            session.permanent, session[f"study {study.id}"] = True, [worker.id, worker.key]
    return _go_on(study)


@blueprint.get("/study/<name>")
def show(name: str) -> ResponseReturnValue:
    study, worker = _require_worker(name)
    assignment = (
        runner.assign_task(study, worker.id)
        if worker.stage is Stage.TASK
        else runner.Assignment(worker)
    )
    task_kind = get_task_kind(study.settings)
    context = {
        "study": study,
        "worker": assignment.worker,
        "texts": choose_texts(study),
        "modality": get_modality(study.settings),
        "task_kind": task_kind,
    }
    match assignment.worker.stage:
        case Stage.TASK if assignment.task:
            template = task_kind.locate_template("task.html")
            return _render(template, **context, **describe_task(study, assignment.task))
        case Stage.TASK:
            page = _render(
                "wait.html",
                **context,
                minutes=math.ceil(assignment.wait_left_seconds / 60),
                has_worked=assignment.has_worked,
            )
            return page, {"Refresh": _RETRY_SECONDS}
        case Stage.EXIT:
            return _render("exit.html", **context, exit=find_exit(study, assignment.worker))
    return _render(f"{assignment.worker.stage}.html", **context)


@blueprint.post("/study/<name>/consent")
def consent(name: str) -> ResponseReturnValue:
    study, worker = _require_worker(name)
    runner.answer_consent(study, worker.id, agreed="decline" not in request.form)
    return _go_on(study)


@blueprint.post("/study/<name>/instructions")
def instructions(name: str) -> ResponseReturnValue:
    study, worker = _require_worker(name)
    runner.read_instructions(study, worker.id)
    return _go_on(study)


@blueprint.post("/study/<name>/quiz")
def quiz(name: str) -> ResponseReturnValue:
    study, worker = _require_worker(name)
    answers = _read_answers("answer", len(study.settings.quiz))
    runner.answer_quiz(study, worker.id, answers, attempt=request.form.get("attempt", 0, type=int))
    return _go_on(study)


@blueprint.post("/study/<name>/task/<int(max=1000000):number>")
def task(name: str, number: int) -> ResponseReturnValue:
    """Send a task; or with `save`, keep its ticks. A script's save also renews the lease as the worker reads."""
    study, worker = _require_worker(name)
    fields = get_task_kind(study.settings).form_fields
    form = {field: request.form.getlist(field) for field in fields}
    checks = _read_answers("check", study.settings.crowd.attention_checks)
    if "save" not in request.form:
        runner.submit(study, worker.id, number, form, checks)
        return _go_on(study)
    draft = form | {"checks": checks, "step": request.form.getlist("step")[:1]}
    runner.save_draft(study, worker.id, number, draft)
    return ("", 204) if request.form["save"] == "quietly" else _go_on(study, _anchor="review")


@blueprint.post("/study/<name>/stop")
def stop(name: str) -> ResponseReturnValue:
    study, worker = _require_worker(name)
    runner.stop_working(study, worker.id)
    return _go_on(study)


@blueprint.post("/study/<name>/survey")
def survey(name: str) -> ResponseReturnValue:
    study, worker = _require_worker(name)
    questions = [each.question for each in study.settings.survey]
    runner.answer_survey(
        study, worker.id, dict(zip(questions, _read_answers("answer", len(questions)), strict=True))
    )
    return _go_on(study)


@blueprint.app_errorhandler(CrowdcleanError)
@blueprint.app_errorhandler(HTTPException)
def apologise(error: Exception) -> ResponseReturnValue:
    """Workers get the study's own wording, and never our messages, which are for researchers."""
    if (
        "study" not in g and request.blueprint == blueprint.name
    ):  # The CSRF check comes before the view.
        with suppress(NotFoundError):
            _find_study(str((request.view_args or {}).get("name")))
    match error:
        case IdInUseError():
            status, key = 409, "id_in_use"
        case AdmissionError():
            status, key = 403, "bad_link"
        case NotFoundError():
            status, key = 404, "bad_link"
        case SubmissionError():
            status, key = 400, "bad_answers"
        case CSRFError() | Unauthorized():
            status, key = 400 if isinstance(error, CSRFError) else 403, "no_cookie"
        case HTTPException(code=int(code)) if code < 429:
            status, key = code, "bad_link" if code < 406 else "bad_answers"
        case _:
            status, key = getattr(error, "code", 503), "busy"
    response = make_response(_render("error.html", key=key), status)
    if isinstance(error, PlatformError):
        response.headers["Refresh"] = _RETRY_SECONDS
    return response


def _render(template: str, **context: object) -> str:
    return render_template(
        template, wording=g.study.settings.wording if "study" in g else Wording(), **context
    )


def _go_on(study: StoredStudy, _anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(".show", name=study.name, _anchor=_anchor), 303)


def _read_answers(prefix: str, n_answers: int) -> list[str]:
    return [request.form.get(f"{prefix}-{number}", "") for number in range(n_answers)]


def _find_study(name: str) -> StoredStudy:
    study: StoredStudy = current_app.config["STORE"].get_study(name)
    if study.simulated:
        raise NotFoundError("A simulated study takes no people.")
    g.study = study
    return study


def _find_worker(study: StoredStudy) -> WorkerRecord | None:
    if not (held := session.get(f"study {study.id}")):
        return None
    with study.read() as transaction:
        worker = transaction.workers.get(held[0])
    return worker if secrets.compare_digest(worker.key, held[1]) else None


def _require_worker(name: str) -> tuple[StoredStudy, WorkerRecord]:
    study = _find_study(name)
    return study, _find_worker(study) or abort(401)
