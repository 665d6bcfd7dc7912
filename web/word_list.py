"""The page on which a team marks a model's words. Every view needs the list's token.

The page's script asks for parts of it. Without the script, the same views answer plain forms.
Somebody waits for each part, so it is rendered here and not in the dashboard's process of low
priority. Its code loads scikit-learn, and so is imported only when a list is opened.
"""

import hashlib
from http import HTTPStatus
from typing import Any
from uuid import uuid4

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from crowdclean import runner
from crowdclean.core.errors import CrowdcleanError, NotFoundError, SubmissionError
from crowdclean.modalities import get_modality
from crowdclean.recruitment.invitations import choose_server_url, opens_only_here
from crowdclean.recruitment.links import sign
from crowdclean.runner import marking
from crowdclean.storage import StoredStudy
from crowdclean.web import list_access, researcher

blueprint = Blueprint("word_list", __name__, url_prefix="/list/<name>")


@blueprint.url_value_preprocessor
def _take_name(endpoint: str | None, values: dict[str, Any] | None) -> None:
    assert values
    g.list_name = values.pop("name")


@blueprint.before_request
def require_token() -> ResponseReturnValue | None:
    """Let only the team in. A link's token becomes a cookie, and leaves the address bar."""
    study = _get_study()
    if not list_access.admit(study):
        advice = "This list needs its link. Whoever started the list can give you that."
        return _refuse(HTTPStatus.FORBIDDEN, "This list is private", advice)
    if "token" in request.args:
        return redirect(researcher.drop_token())
    return None


@blueprint.errorhandler(CrowdcleanError)
@blueprint.errorhandler(HTTPException)
def explain_error(error: CrowdcleanError | HTTPException) -> ResponseReturnValue:
    """Say what went wrong, as the dashboard does."""
    return _refuse(*researcher.describe_error(error))


@blueprint.get("/")
def show() -> ResponseReturnValue:
    """Show the whole page."""
    study = _get_study()
    server_url = choose_server_url(study, request.host_url)
    name = list_access.get_name(study)
    return render_template(
        "word_list.html",
        study=study,
        wording=study.settings.wording,
        modality=get_modality(study.settings, study.definitions),
        base=_locate(),
        status=_render_status(study, _make_stamp(study)),
        rows=show_rows(),
        batch=uuid4().hex,
        storage_key=sign(study, "unsent marks")[:16],
        name=name,
        is_guest=list_access.is_guest(name),
        link=list_access.make_list_link(study, server_url),
        is_local=opens_only_here(study, server_url),
    )


@blueprint.route("/rows", methods=["GET", "POST"])
def show_rows() -> ResponseReturnValue:
    """Send the lines that a search asks for. A pasted list may be too long for an address."""
    from crowdclean.report.word_list.pages import render_rows

    return render_rows(_get_study(), request.values.to_dict(flat=False))


@blueprint.get("/examples")
def show_examples() -> ResponseReturnValue:
    """Send a few training documents that have a feature."""
    from crowdclean.report.word_list.pages import render_examples

    return render_examples(_get_study(), request.args.get("feature", ""))


@blueprint.get("/status")
def show_status() -> ResponseReturnValue:
    """Send what moved and the history, or nothing if the page has `seen` them as they are."""
    study = _get_study()
    stamp = _make_stamp(study)
    if request.args.get("seen") == stamp:
        return "", HTTPStatus.NO_CONTENT
    return _render_status(study, stamp)


@blueprint.post("/marks")
def send_marks() -> ResponseReturnValue:
    """Store a batch of marks as a step.

    The script sends only changes, with `keep` for a mark that is taken back. A plain form sends
    every tick, and in `was-veto` and `was-endorse` those that it came with.
    """
    study = _get_study()
    fields = {name: set(request.form.getlist(name)) for name in ("veto", "endorse", "keep")}
    vetoed_before = set(request.form.getlist("was-veto"))
    endorsed_before = set(request.form.getlist("was-endorse"))
    unticked = (vetoed_before | endorsed_before) - fields["veto"] - fields["endorse"]
    marking.send_marks(
        study,
        list_access.join(study).id,
        request.form.get("batch", ""),
        veto=sorted(fields["veto"] - vetoed_before),
        endorse=sorted(fields["endorse"] - endorsed_before),
        take_back=sorted(fields["keep"] | unticked),
    )
    return _confirm()


@blueprint.post("/undo/<int:number>")
def undo(number: int) -> ResponseReturnValue:
    """Undo a step."""
    study = _get_study()
    marking.undo_step(study, list_access.join(study).id, request.form.get("batch", ""), number)
    return _confirm()


@blueprint.post("/retry")
def retry() -> ResponseReturnValue:
    """Queue the models that failed to train again."""
    runner.retry_failed(_get_study())
    return _confirm()


@blueprint.post("/name")
def set_name() -> ResponseReturnValue:
    """Take the name that colleagues will see in the history."""
    name = request.form.get("name", "").strip()
    if not name:
        raise SubmissionError("The name is empty. Type one that your colleagues know.")
    list_access.set_name(_get_study(), name)
    return _confirm()


@blueprint.post("/label")
def label() -> ResponseReturnValue:
    """Start the labelling of documents on which the models differ, and go to it."""
    from crowdclean.analysis.labelling.pages import start

    labelling = start(researcher.get_store(), g.list_name)
    return redirect(_locate() if labelling.is_finished else labelling.path, HTTPStatus.SEE_OTHER)


def _get_study() -> StoredStudy:
    study = researcher.get_store().get_study(g.list_name)
    if study.simulated or not study.settings.is_open_ended:
        raise NotFoundError(f"{study.name} has no word list. `crowdclean clean` starts one.")
    return study


def _locate() -> str:
    return url_for(".show", name=g.list_name)


def _make_stamp(study: StoredStudy) -> str:
    """Return a text that changes with any step, training or name, and with a new labelling."""
    with study.read() as transaction:
        models = [(model.state, model.training_id) for model in transaction.models.find()]
        names = [worker.participant for worker in transaction.workers.find()]
    state = repr([models, names, study.store.list_names()])
    return hashlib.sha256(state.encode()).hexdigest()[:16]


def _render_status(study: StoredStudy, stamp: str) -> Markup:
    """The stamp is made first, so it is never ahead of what is shown, and no news is missed."""
    from crowdclean.report.word_list.pages import render_status

    frame = {"base": _locate(), "csrf_token": generate_csrf(), "stamp": stamp, "dashboard": None}
    if "researcher" in session:
        frame["dashboard"] = researcher.locate_study(study.name)
    return render_status(study, frame)


def _is_from_script() -> bool:
    return request.accept_mimetypes.best == "application/json"


def _confirm() -> ResponseReturnValue:
    if _is_from_script():
        return {"stored": True}
    return redirect(_locate(), HTTPStatus.SEE_OTHER)


def _refuse(status: int, heading: str, explanation: str) -> ResponseReturnValue:
    if _is_from_script():
        return {"refusal": explanation}, status
    back = _locate() if status not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND) else None
    page = render_template("list_problem.html", heading=heading, explanation=explanation, back=back)
    return page, status
