"""The views that take what a worker does on a task page."""

from flask import (
    Blueprint,
    request,
)
from flask.typing import ResponseReturnValue

from crowdclean import runner
from crowdclean.core.direction import find_direction
from crowdclean.tasks import get_task_kind
from crowdclean.web.visits import go_on, read_answers, require_worker

blueprint = Blueprint("tasks", __name__)
blueprint.add_app_template_filter(find_direction, "direction")


@blueprint.post("/study/<name>/task/<int(max=1000000):number>")
def task(name: str, number: int) -> ResponseReturnValue:
    """Take a task's answers or, if the form has the field `save`, keep them as a draft.

    The page's script saves "quietly" as the worker reads, which also renews the lease.
    """
    study, worker = require_worker(name)
    form = get_task_kind(study.settings).select_fields(request.form.to_dict(flat=False))
    checks = read_answers("check", study.settings.crowd.attention_checks)
    if "save" not in request.form:
        runner.submit(study, worker.id, number, form, checks)
        return go_on(study)
    draft = form | {"checks": checks, "step": request.form.getlist("step")[:1]}
    runner.save_draft(study, worker.id, number, draft)
    if request.form["save"] == "quietly":
        return "", 204
    return go_on(study, anchor="review")


@blueprint.post("/study/<name>/stop")
def stop(name: str) -> ResponseReturnValue:
    """End the turn of a worker who wants no further task."""
    study, worker = require_worker(name)
    runner.stop_working(study, worker.id)
    return go_on(study)
