"""The way in: opening a study's link, alone or in a browser that others have used."""

from flask import Blueprint, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from crowdclean import runner
from crowdclean.recruitment.admission import Arrival, read_arrival, read_return_code, verify
from crowdclean.recruitment.links import RETURN_CODE
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.web import team_labelling
from crowdclean.web.passes import give_pass, list_passes
from crowdclean.web.safety import limit_joins
from crowdclean.web.visits import Notice, find_study, go_on, render, require_worker

blueprint = Blueprint("arrivals", __name__)


@blueprint.get("/join/<name>")
def join(name: str) -> ResponseReturnValue:
    """Check an arrival's link, and send them to their page. This stores nothing."""
    study = find_study(name)
    if RETURN_CODE in request.args:
        limit_joins(study)
        return _enter(study, read_return_code(study, request.args[RETURN_CODE]))
    passes = list_passes(study)
    if passes and not request.args:
        g.worker_id = passes[-1].worker_id
        return go_on(study, notice=Notice.REOPENED)

    arrival = read_arrival(study, request.args)
    team_labelling.note_link(study)
    own = _find_own_worker(study, arrival)
    if own and arrival.session in (None, own.session):
        return _enter(study, own, Notice.REOPENED)
    limit_joins(study)
    is_confirmed = verify(study, arrival)
    return _hold(study, arrival, is_proven=is_confirmed or own is not None)


@blueprint.get("/study/<name>/arrive")
def arrive(name: str) -> ResponseReturnValue:
    """Make a worker of an arrival who has sent their cookie back, as link previews do not."""
    study = find_study(name)
    if f"arrival {study.id}" not in session:
        return go_on(study)
    limit_joins(study)
    participant, link_session, is_proven = session.pop(f"arrival {study.id}")
    return _enter(study, runner.join(study, participant, link_session, is_proven=is_proven))


@blueprint.route("/study/<name>/people", methods=["GET", "POST"])
def people(name: str) -> ResponseReturnValue:
    """Let one more person start in this browser, or an earlier one go on."""
    study, _ = require_worker(name)
    if not study.settings.recruitment.is_anonymous:
        abort(404)
    if request.method == "POST":
        return _hold(study, Arrival(), is_proven=False)
    worker_ids = sorted(held.worker_id for held in list_passes(study))
    return render("people.html", study=study, worker_ids=worker_ids)


def _find_own_worker(study: StoredStudy, arrival: Arrival) -> WorkerRecord | None:
    """Return the arrival's worker, if this browser holds a valid pass for them."""
    passes = list_passes(study)
    if not passes:
        return None
    with study.read() as transaction:
        if arrival.participant is None:
            return transaction.workers.get(passes[-1].worker_id)
        worker = transaction.workers.find_participant(arrival.participant)
    if worker and any(held.opens(worker) for held in passes):
        return worker
    return None


def _hold(study: StoredStudy, arrival: Arrival, *, is_proven: bool) -> ResponseReturnValue:
    """Keep an arrival in the cookie, and have the browser come back with it."""
    session[f"arrival {study.id}"] = [*arrival, is_proven]
    return redirect(url_for(".arrive", name=study.name), 303)


def _enter(
    study: StoredStudy, worker: WorkerRecord, notice: Notice | None = None
) -> ResponseReturnValue:
    give_pass(study, worker)
    team_labelling.pass_consent(study, worker)
    g.worker_id = worker.id
    return go_on(study, notice=notice)
