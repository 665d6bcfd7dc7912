"""The views that take what a worker does on a task page."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from crowdclean import runner
from crowdclean.core.states import Stage
from crowdclean.core.templates import FILTERS
from crowdclean.runner.drafts import save_changes
from crowdclean.storage import StoredStudy, TaskRecord, WorkerRecord
from crowdclean.web.task_forms import read_changes, read_fields, read_origin, read_part_number
from crowdclean.web.texts import find_texts
from crowdclean.web.visits import Notice, go_on, read_answers, render, require_worker

blueprint = Blueprint("tasks", __name__)
for filter_name, function in FILTERS.items():
    blueprint.add_app_template_filter(function, filter_name)


@blueprint.post("/study/<name>/task/<int(max=1000000):number>")
def task(name: str, number: int) -> ResponseReturnValue:
    """Take a task's answers or, if the form has the field `changes` or `save`, keep a draft."""
    study, worker = require_worker(name)
    if "changes" in request.form:
        return _take_changes(study, worker, number)
    if "save" in request.form:
        return _take_draft(study, worker, number)
    stored = study.read_task(worker.id, number)
    part = read_part_number()
    if stored and stored.has_sent(part) and not stored.was_cut_short:
        return go_on(study, notice=Notice.SENT_BEFORE)
    checks = read_answers("check", study.settings.crowd.attention_checks)
    fields = read_fields(study)
    runner.submit(study, worker.id, number, fields, checks, origin=read_origin(study), part=part)
    return go_on(study)


def _take_changes(study: StoredStudy, worker: WorkerRecord, number: int) -> ResponseReturnValue:
    """Keep the changes that a page's script has collected, and answer with the whole draft."""
    draft = save_changes(study, worker.id, number, read_changes(study), part=read_part_number())
    if draft is None:
        return {"isOver": True}
    return {"fields": draft.fields, "latestTime": draft.latest_time_ms}


def _take_draft(study: StoredStudy, worker: WorkerRecord, number: int) -> ResponseReturnValue:
    """Keep a whole form, and go where its button leads."""
    fields = read_fields(study)
    runner.save_draft(study, worker.id, number, fields, read_origin(study), part=read_part_number())
    if request.form["save"] == "quietly":
        return "", 204
    if request.form["save"] == "stop":
        return _go_to_warning(study, worker)
    return go_on(study, anchor="review")


@blueprint.get("/study/<name>/stop")
def warn(name: str) -> ResponseReturnValue:
    """Ask a worker whether they want to stop although their task is not sent."""
    study, worker = require_worker(name)
    unsent = _find_unsent_task(study, worker)
    if unsent is None:
        return go_on(study)
    wording = find_texts(study, worker).wording
    return render("stop.html", study=study, worker=worker, task=unsent, wording=wording)


@blueprint.post("/study/<name>/stop")
def stop(name: str) -> ResponseReturnValue:
    """End the turn of a worker who wants no further task. Unsent work needs their word first."""
    study, worker = require_worker(name)
    unsent = _find_unsent_task(study, worker)
    if unsent and unsent.draft and request.form.get("drop", type=int) != unsent.number:
        return _go_to_warning(study, worker)
    runner.stop_working(study, worker.id)
    return go_on(study)


def _find_unsent_task(study: StoredStudy, worker: WorkerRecord) -> TaskRecord | None:
    """Return the task that stopping would drop. During a first task, nobody can stop."""
    if worker.stage is not Stage.TASK:
        return None
    latest = study.read_task(worker.id)
    if latest is None or latest.is_over or latest.number == 1:
        return None
    return latest


def _go_to_warning(study: StoredStudy, worker: WorkerRecord) -> ResponseReturnValue:
    return redirect(url_for("tasks.warn", name=study.name, worker=worker.id), 303)
