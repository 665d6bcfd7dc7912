"""What the researcher can do to a study.

An action that is costly, or that lets someone in, has a page at its own address, which says what
would happen and asks. Only a POST acts.
"""

from http import HTTPStatus

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from crowdclean import runner
from crowdclean.core.errors import StudyError
from crowdclean.core.states import StudyState
from crowdclean.recruitment.links import make_return_link
from crowdclean.runner.joining import READMISSION_DAYS
from crowdclean.storage import StoredStudy
from crowdclean.web.researcher import find_worker, get_store, locate_study, render

blueprint = Blueprint("controls", __name__, url_prefix="/<name>")


@blueprint.get("/state/closed")
def ask_to_close(name: str) -> ResponseReturnValue:
    """Say what closing the study would do."""
    study = get_store().get_study(name)
    if runner.measure_progress(study).state is StudyState.CLOSED:
        return _report(name, None, "The study is closed already.")
    sentences = runner.describe_closing(study)
    return _ask(study, None, f"Close {name}?", yes="Yes, close it", sentences=sentences)


@blueprint.post("/state/<any(running, paused, closed):state>")
def set_state(name: str, state: str) -> ResponseReturnValue:
    """Pause, resume or close the study."""
    runner.set_state(get_store().get_study(name), StudyState(state))
    return _report(name, None, f"The study is {state}.")


@blueprint.get("/round/<int:number>/end")
def ask_to_end_round(name: str, number: int) -> ResponseReturnValue:
    """Say what ending the round would do. The dashboard asks this if nobody has sent a task."""
    study = get_store().get_study(name)
    status = runner.describe_round(study)
    if not status.is_open or status.number != number:
        return _report(name, None, f"Round {number} is not open.")
    sentences = runner.describe_moving_on(study)
    return _ask(study, None, f"End round {number}?", yes="Yes, end it", sentences=sentences)


@blueprint.post("/round/<int:number>/end")
def end_round(name: str, number: int) -> ResponseReturnValue:
    """End the round that the button names, so that a second click cannot end the next one."""
    if runner.move_on(get_store().get_study(name), number):
        return _report(name, None, f"Round {number} has ended.")
    return _report(name, None, f"Round {number} is not open, so nothing was changed.")


@blueprint.post("/retry")
def retry(name: str) -> ResponseReturnValue:
    """Queue the models that failed to train again."""
    n_models = runner.retry_failed(get_store().get_study(name))
    return _report(name, None, f"Models queued again: {n_models}.")


@blueprint.post("/workers/<worker>/free")
def free(name: str, worker: str) -> ResponseReturnValue:
    """End a worker's lease now."""
    runner.free_slot(get_store().get_study(name), worker)
    return _report(name, worker, f"The slot of {worker} is free.")


@blueprint.get("/workers/<worker>/exclude")
def ask_to_exclude(name: str, worker: str, *, has_moved_on: bool = False) -> ResponseReturnValue:
    """Show what excluding a worker would cost, with new workers and without."""
    study = get_store().get_study(name)
    cost = runner.preview_exclusion(study, worker, regrow=False)
    if cost.is_repeat:
        return _report(name, worker, f"{cost.worker} is excluded already.")
    regrowing_cost = runner.preview_exclusion(study, worker, regrow=True)
    return _ask(
        study,
        worker,
        f"Exclude {cost.worker}?",
        "question_exclude.html",
        yes=f"Yes, exclude {cost.worker}",
        has_moved_on=has_moved_on,
        cost=cost,
        regrowing_cost=None if regrowing_cost == cost else regrowing_cost,
        reason=request.form.get("reason", ""),
    )


@blueprint.post("/workers/<worker>/exclude")
def exclude(name: str, worker: str) -> ResponseReturnValue:
    """Stop using a worker's answers, unless the cost has changed since it was shown."""
    study = get_store().get_study(name)
    regrow = bool(request.form.get("regrow"))
    agreed = request.form.get("agreed-regrow" if regrow else "agreed")
    reason = request.form.get("reason", "")
    try:
        cost = runner.exclude_worker(study, worker, reason=reason, regrow=regrow, agreed=agreed)
    except StudyError:
        return ask_to_exclude(name, worker, has_moved_on=True)
    return _report_cost(name, cost, "is excluded")


@blueprint.get("/workers/<worker>/restore")
def ask_to_restore(name: str, worker: str, *, has_moved_on: bool = False) -> ResponseReturnValue:
    """Show what undoing a worker's exclusion would do."""
    study = get_store().get_study(name)
    cost = runner.preview_restoration(study, worker)
    if cost.is_repeat:
        return _report(name, worker, f"{cost.worker} is not excluded.")
    return _ask(
        study,
        worker,
        f"Undo the exclusion of {cost.worker}?",
        yes="Yes, undo it",
        has_moved_on=has_moved_on,
        sentences=cost.describe(),
        digest=cost.digest,
    )


@blueprint.post("/workers/<worker>/restore")
def restore(name: str, worker: str) -> ResponseReturnValue:
    """Undo a worker's exclusion, unless the cost has changed since it was shown."""
    study = get_store().get_study(name)
    try:
        cost = runner.restore_worker(study, worker, agreed=request.form.get("agreed"))
    except StudyError:
        return ask_to_restore(name, worker, has_moved_on=True)
    return _report_cost(name, cost, "is no longer excluded")


@blueprint.get("/workers/<worker>/readmit")
def ask_to_readmit(name: str, worker: str) -> ResponseReturnValue:
    """Say what readmitting a worker would do."""
    study = get_store().get_study(name)
    record = find_worker(study, worker)
    sentences = ["You get a link to send them, which opens their place in any browser."]
    if record.participant:
        sentences.append(
            f"For {READMISSION_DAYS} days, their usual link lets them go on in one other browser."
        )
    state = runner.measure_progress(study).state
    if record.exclusion:
        sentences.append("They are excluded, so they get no task.")
    elif state is not StudyState.RUNNING:
        sentences.append(f"The study is {state}, so they get no new task until you resume it.")
    else:
        sentences.append("If their turn has ended and work is left for them, they get another.")
    sentences.append("The work that they have sent stays as it is.")
    question = f"Readmit {record.name}?"
    return _ask(study, worker, question, yes="Yes, readmit them", sentences=sentences)


@blueprint.post("/workers/<worker>/readmit")
def readmit(name: str, worker: str) -> ResponseReturnValue:
    """Let a worker in again."""
    study = get_store().get_study(name)
    record = runner.readmit_worker(study, worker)
    link = make_return_link(study, record, request.host_url)
    return _report(name, worker, f"{record.name} is readmitted. Send them this link: {link}")


def _ask(
    study: StoredStudy,
    worker: str | None,
    question: str,
    template: str = "question.html",
    *,
    has_moved_on: bool = False,
    digest: str | None = None,
    **values: object,
) -> ResponseReturnValue:
    """Show a question about a worker or, without one, about the study."""
    page = render(
        template,
        study=study,
        base=locate_study(study.name),
        tab="workers" if worker else "curves",
        back=_locate(study.name, worker),
        question=question,
        has_moved_on=has_moved_on,
        digest=digest,
        **values,
    )
    return page, HTTPStatus.CONFLICT if has_moved_on else HTTPStatus.OK


def _report_cost(name: str, cost: runner.Cost, state: str) -> ResponseReturnValue:
    sentences = [f"{cost.worker} {state}."]
    if not cost.is_repeat:
        sentences += cost.describe()
    return _report(name, cost.worker, " ".join(sentences))


def _report(name: str, worker: str | None, message: str) -> ResponseReturnValue:
    flash(message)
    return redirect(_locate(name, worker), HTTPStatus.SEE_OTHER)


def _locate(name: str, worker: str | None) -> str:
    if worker is None:
        return locate_study(name)
    return url_for("dashboard.show_worker", name=name, worker=worker)
