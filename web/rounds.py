"""What the workers' pages say about a round that everybody does at once."""

from typing import Any

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue

from crowdclean import runner
from crowdclean.core.states import Outcome, StudyState, TaskState
from crowdclean.storage import StoredStudy, TaskRecord, WorkerRecord
from crowdclean.web.visits import find_study, require_pass

blueprint = Blueprint("rounds", __name__)


@blueprint.get("/study/<name>/round")
def follow(name: str) -> ResponseReturnValue:
    """Tell a task page's script how many rounds have ended, and how much time is left."""
    study = find_study(name)
    require_pass(study)
    if not has_round_pages(study):
        abort(404)
    status = runner.describe_round(study)
    return {
        "nEnded": status.n_ended,
        "leftSeconds": status.left_seconds,
        "isRunning": status.deadline is not None,
    }


def has_round_pages(study: StoredStudy) -> bool:
    """Model workers get the ordinary pages, since their stored replies must not depend on time."""
    return study.settings.crowd.together and not study.simulated


def describe_task_round(study: StoredStudy, task: TaskRecord) -> dict[str, Any]:
    """Return the values with which a task page shows its round and the time that is left."""
    if not has_round_pages(study):
        return {}
    return {"status": runner.describe_round(study), "round_number": _find_round(study, task)}


def describe_break(study: StoredStudy, worker: WorkerRecord) -> dict[str, Any]:
    """Return the values for `between_rounds.html`."""
    status = runner.describe_round(study)
    with study.read() as transaction:
        task = transaction.tasks.find_of_worker(worker.id)
    if task is None:
        return {"status": status}
    own_round = _find_round(study, task)
    if own_round > status.n_ended:
        return {"status": status, "has_sent": True}

    values: dict[str, Any] = {"status": status, "has_ended": True}
    # What became of a task is news only until another round has ended.
    if own_round == status.n_ended:
        values["was_too_late"] = task.was_cut_short or task.state is TaskState.LATE
        values["is_used"] = task.state is TaskState.ACCEPTED
    if status.is_open:  # Before that, the latest results would be an earlier round's.
        values["recap"] = runner.recap_round(study, worker.id)
    return values


def describe_last_results(study: StoredStudy, worker: WorkerRecord) -> dict[str, Any]:
    """Return the values with which the last page shows the last round's results, or awaits them."""
    may_see = study.settings.crowd.show_results and worker.outcome is Outcome.DONE
    if not (may_see and has_round_pages(study)):
        return {}
    status = runner.describe_round(study)
    is_stopped = status.state is StudyState.CLOSED and not status.is_training
    if status.is_finished or is_stopped:
        return {"recap": runner.recap_round(study, worker.id)}
    return {"awaits_results": True}


def _find_round(study: StoredStudy, task: TaskRecord) -> int:
    with study.read() as transaction:
        return transaction.models.get_in_arm(task.model_id).round
