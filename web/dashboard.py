"""The researcher's pages of results and links. All of the dashboard needs the token."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from crowdclean import runner
from crowdclean.core.errors import CrowdcleanError, NotFoundError
from crowdclean.recruitment.invitations import (
    HOW_TO_LET_PHONES_IN,
    Invitation,
    choose_server_url,
    make_invitation,
    opens_only_here,
)
from crowdclean.recruitment.links import make_personal_links
from crowdclean.storage import StoredStudy
from crowdclean.web import controls, researcher
from crowdclean.web.list_access import make_list_link
from crowdclean.web.researcher import describe_frame, find_worker, get_store, locate_study, render

blueprint = Blueprint("dashboard", __name__, url_prefix="/researcher")
blueprint.register_blueprint(researcher.blueprint)
blueprint.register_blueprint(controls.blueprint)
# These hold for the views of the two blueprints above as well.
blueprint.before_request(researcher.require_token)
blueprint.register_error_handler(CrowdcleanError, researcher.explain_error)
blueprint.register_error_handler(HTTPException, researcher.explain_error)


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
    links = make_personal_links(study, choose_server_url(study, request.host_url))
    rows = [(participant, link, pseudonyms.get(participant)) for participant, link in links.items()]
    base = locate_study(name)
    return render("personal_links.html", study=study, base=base, rows=rows, **_assess_links(study))


@blueprint.get("/<name>/round")
def show_round(name: str) -> ResponseReturnValue:
    """Show only the round's counts and its button."""
    study = get_store().get_study(name)
    return render("round.html", study=study, base=locate_study(name), **_describe_round(study))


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
    if study.settings.is_open_ended:
        frame["invitation"] = Invitation(make_list_link(study, request.host_url), advice=None)
        frame |= _assess_links(study)
    elif not study.simulated:
        frame["invitation"] = make_invitation(study, choose_server_url(study, request.host_url))
        frame |= _assess_links(study)
    if study.settings.crowd.together:
        frame |= _describe_round(study)
    html: str = _analyse("render_page", study.name, page, query, frame)
    return html


def _assess_links(study: StoredStudy) -> dict[str, Any]:
    """Return whether the workers' links open only on this computer and, for a class, what to do."""
    is_local = opens_only_here(study, choose_server_url(study, request.host_url))
    way_out = HOW_TO_LET_PHONES_IN if is_local and study.settings.crowd.together else None
    return {"is_local": is_local, "way_out": way_out}


def _describe_round(study: StoredStudy) -> dict[str, Any]:
    """Return what `round_panel.html` is filled in with."""
    return {
        "status": runner.describe_round(study),
        "projector": url_for("projector.show", name=study.name),
        "live": url_for("static", filename="live.js"),
    }


def _analyse(function: str, *arguments: Any) -> Any:
    """Call a function of `report.dashboard` in its own process, so that no worker waits for it."""
    return current_app.extensions["analysis"].call(function, *arguments)
