"""The workers' pages.

One address always shows the stage that a worker is at, so reloading and going back are safe.
"""

import math
from http import HTTPStatus
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from crowdclean import runner
from crowdclean.core.states import Stage
from crowdclean.modalities import get_modality
from crowdclean.recruitment.links import find_exit, make_return_code
from crowdclean.runner.survey import UnansweredError
from crowdclean.settings.survey import When
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.tasks import get_task_kind
from crowdclean.web import team_labelling
from crowdclean.web.rounds import describe_break, describe_last_results, has_round_pages
from crowdclean.web.task_page import describe_task
from crowdclean.web.texts import find_texts
from crowdclean.web.visits import (
    RETRY_SECONDS,
    Notice,
    find_study,
    go_on,
    read_answers,
    render,
    require_pass,
    require_worker,
)

blueprint = Blueprint("workers", __name__)
blueprint.add_app_template_filter(fill)


@blueprint.get("/study/<name>")
def show(name: str) -> ResponseReturnValue:
    """Show the page of the stage that the worker is at."""
    study = find_study(name)
    held, worker = require_pass(study)
    if not held.opens(worker):
        return _offer_to_move(study, worker)
    assignment = runner.Assignment(worker)
    has_just_left = worker.stage is Stage.EXIT and request.args.get("notice") == Notice.LEFT
    if worker.may_be_assigned and not has_just_left:
        assignment = runner.assign_task(study, worker.id, ready_for=_read_ready_round(study))
        worker = assignment.worker

    context = _describe_visit(study, worker)
    if assignment.task:
        template = get_task_kind(study.settings).locate_template("task.html")
        context |= describe_task(study, assignment.task, context["texts"])
        return render(template, **context)
    if assignment.wait and has_round_pages(study):
        context |= describe_break(study, worker)
        return render("between_rounds.html", **context, wait=assignment.wait)
    if assignment.wait:
        context["minutes"] = math.ceil(assignment.wait.left_seconds / 60)
        page = render("wait.html", **context, wait=assignment.wait, retry_seconds=RETRY_SECONDS)
        return page, {"Refresh": RETRY_SECONDS}
    if worker.outcome:
        context["ending"] = runner.describe_ending(study, worker)
        if team_labelling.is_of_team(study):
            return team_labelling.render_last_page(study, context)
        context["exit"] = find_exit(study, worker)
        context |= describe_last_results(study, worker)
    return render(f"{worker.stage}.html", **context)


def _read_ready_round(study: StoredStudy) -> int | None:
    """Return the round whose Start button the worker has pressed, if the study has such buttons."""
    if not has_round_pages(study):
        return None
    return request.args.get("round", 0, type=int)


def _offer_to_move(study: StoredStudy, worker: WorkerRecord) -> ResponseReturnValue:
    """Ask whoever is at this browser for their consent, if they may take the worker over."""
    if not runner.may_take_over(study, worker):
        return render("error.html", key="id_in_use"), HTTPStatus.FORBIDDEN
    return render("consent.html", study=study, is_moving=worker.stage is not Stage.CONSENT)


def _describe_visit(study: StoredStudy, worker: WorkerRecord) -> dict[str, Any]:
    """Return the values that the page of any stage may use."""
    notice = request.args.get("notice")
    return_code = None
    if notice == Notice.REOPENED and study.settings.recruitment.needs_return_codes:
        return_code = make_return_code(study, worker)
    texts = find_texts(study, worker)
    return {
        "study": study,
        "worker": worker,
        "texts": texts,
        "wording": texts.wording,
        "modality": get_modality(study.settings, study.definitions),
        "task_kind": get_task_kind(study.settings),
        "notice": notice,
        "return_code": return_code,
    }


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


@blueprint.route("/study/<name>/leave", methods=["GET", "POST"])
def leave(name: str) -> ResponseReturnValue:
    """Ask whether a worker who has had no task wants to leave the queue, and let them."""
    study, worker = require_worker(name)
    if request.method == "POST":
        runner.leave_queue(study, worker.id)
        return go_on(study, notice=Notice.LEFT)
    if worker.seen_waiting_at is None:
        return go_on(study)
    return render("leave.html", study=study, worker=worker)


@blueprint.post("/study/<name>/opening-survey")
def opening_survey(name: str) -> ResponseReturnValue:
    """Take the worker's answers to the questions before the task."""
    return _take_survey(name, "before")


@blueprint.post("/study/<name>/survey")
def survey(name: str) -> ResponseReturnValue:
    """Take the worker's answers to the questions after the task."""
    return _take_survey(name, "after")


def _take_survey(name: str, when: When) -> ResponseReturnValue:
    """Store a page of answers or, if a required one is missing, show it again as it was sent."""
    study, worker = require_worker(name)
    keys = [question.key for question in study.settings.list_questions(when)]
    given = dict(zip(keys, read_answers("answer", len(keys)), strict=True))
    try:
        is_stored = runner.answer_survey(study, worker.id, given, when=when)
    except UnansweredError as error:
        context = _describe_visit(study, worker) | {"given": given, "unanswered": error.keys}
        context["ending"] = runner.describe_ending(study, worker)
        return render(f"{worker.stage}.html", **context), HTTPStatus.UNPROCESSABLE_ENTITY
    return go_on(study, notice=None if is_stored else Notice.SENT_BEFORE)


@blueprint.post("/study/<name>/return")
def come_back(name: str) -> ResponseReturnValue:
    """Give another turn to a worker who declined, or who left for want of a task."""
    study, worker = require_worker(name)
    runner.come_back(study, worker.id)
    team_labelling.pass_consent(study, worker)
    return go_on(study)
