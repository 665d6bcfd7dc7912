"""The researcher's pages of results and links. All of the dashboard needs the token."""

from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Response, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from crowdclean import runner
from crowdclean.core.errors import CrowdcleanError, NotFoundError
from crowdclean.recruitment.invitations import make_invitation
from crowdclean.recruitment.links import TICKET, list_tickets, make_join_link
from crowdclean.storage import StoredStudy
from crowdclean.web import controls, researcher
from crowdclean.web.researcher import describe_frame, find_worker, get_store, locate_study, render

blueprint = Blueprint("dashboard", __name__, url_prefix="/researcher")
blueprint.register_blueprint(researcher.blueprint)
blueprint.register_blueprint(controls.blueprint)
# These hold for the views of the two blueprints above as well.
blueprint.before_request(researcher.require_token)
blueprint.register_error_handler(CrowdcleanError, researcher.explain_error)
blueprint.register_error_handler(HTTPException, researcher.explain_error)

_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


@blueprint.get("/")
def index() -> ResponseReturnValue:
    """List the studies with their progress."""
    progress = {}
    for name in get_store().list_names():
        progress[name] = runner.measure_progress(get_store().get_study(name))
    return render("studies.html", progress=progress)


@blueprint.get("/<name>/", defaults={"page": "curves"})
@blueprint.get("/<name>/<any(models, words, workers, history):page>")
def show(name: str, page: str) -> ResponseReturnValue:
    """Show one page of a study. On a page of many things, the query can name a single one."""
    study = get_store().get_study(name)
    single = {"models": "model", "words": "word", "workers": "worker"}.get(page)
    typed = request.args.get(single, "").strip() if single else ""
    if single == "worker" and typed:
        url = url_for(".show_worker", name=name, worker=find_worker(study, typed).name)
        return redirect(url, HTTPStatus.SEE_OTHER)
    if single and typed:
        page = single
    return _render_results(study, page, request.args.to_dict(flat=False))


@blueprint.get("/<name>/workers/<worker>")
def show_worker(name: str, worker: str) -> ResponseReturnValue:
    """Show a worker with their tasks and votes."""
    study = get_store().get_study(name)
    return _render_results(study, "worker", {"worker": [find_worker(study, worker).name]})


@blueprint.get("/<name>/links")
def personal_links(name: str) -> ResponseReturnValue:
    """List each participant's personal link, and their pseudonym if they have joined."""
    study = get_store().get_study(name)
    if study.simulated or not study.settings.recruitment.participants:
        raise NotFoundError(f"{name} has no personal links.")
    with study.read() as transaction:
        pseudonyms = {worker.participant: worker.name for worker in transaction.workers.find()}
    link = make_join_link(study, request.host_url)
    rows = []
    for ticket, participant in list_tickets(study).items():
        rows.append((participant, f"{link}?{TICKET}={ticket}", pseudonyms.get(participant)))
    base = locate_study(name)
    return render(
        "personal_links.html", study=study, base=base, rows=rows, is_local=_is_local(study)
    )


@blueprint.get("/<name>/chart.<any(svg, pdf, png):form>")
def chart(name: str, form: str) -> ResponseReturnValue:
    """Send the curves as a file to save."""
    content, mimetype = _analyse("render_chart", name, form, request.args.to_dict(flat=False))
    return Response(
        content,
        mimetype=mimetype,
        headers={"Content-Disposition": f"attachment; filename=curves.{form}"},
    )


def _render_results(study: StoredStudy, page: str, query: dict[str, list[str]]) -> str:
    frame = describe_frame() | {"base": locate_study(study.name), "invitation": None}
    if not study.simulated:
        frame["invitation"] = make_invitation(study, request.host_url)
        frame["is_local"] = _is_local(study)
    html: str = _analyse("render_page", study.name, page, query, frame)
    return html


def _is_local(study: StoredStudy) -> bool:
    """Return whether the workers' link, on another computer, would lead to that computer."""
    return urlsplit(make_join_link(study, request.host_url)).hostname in _LOCAL_HOSTS


def _analyse(function: str, *arguments: Any) -> Any:
    """Call a function of `report.dashboard` in its own process, so that no worker waits for it."""
    return current_app.extensions["analysis"].call(function, *arguments)
