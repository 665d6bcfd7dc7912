"""The researcher's pages and controls. All of them need the token."""

import secrets
from typing import Any

from flask import (
    Blueprint,
    Response,
    current_app,
    flash,
    get_flashed_messages,
    redirect,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from crowdclean import runner
from crowdclean.core.errors import CrowdcleanError, NotFoundError
from crowdclean.core.states import StudyState
from crowdclean.core.templates import load_templates
from crowdclean.storage import Store

blueprint = Blueprint("dashboard", __name__, url_prefix="/researcher")


@blueprint.before_request
def require_token() -> ResponseReturnValue | None:
    """Let only the researcher in. A link's token becomes a cookie, and leaves the address bar."""
    in_header = request.headers.get("Authorization", "").removeprefix("Bearer ")
    given = request.args.get("token") or in_header
    if secrets.compare_digest(given.encode(), current_app.config["RESEARCHER_TOKEN"].encode()):
        session["researcher"] = True
        if "token" in request.args:
            return redirect(request.path)
    if session.get("researcher"):
        return None
    message = "This needs the researcher's link, which `crowdclean serve` prints."
    return Response(message, 403, mimetype="text/plain")


@blueprint.errorhandler(CrowdcleanError)
def explain_error(error: CrowdcleanError) -> ResponseReturnValue:
    """Show the researcher an error's own message."""
    status = 404 if isinstance(error, NotFoundError) else 400
    return Response(str(error), status, mimetype="text/plain")


@blueprint.get("/")
def index() -> ResponseReturnValue:
    """List the studies with their progress."""
    progress = {}
    for name in _store().list_names():
        progress[name] = runner.measure_progress(_store().get_study(name))
    template = load_templates().get_template("report/templates/studies.html")
    return template.render(progress=progress, **_link_frame())


@blueprint.get("/style.css")
def style() -> ResponseReturnValue:
    """Send the report's style sheet, which the dashboard shares."""
    return Response(
        load_templates().get_template("report/templates/report.css").render(), mimetype="text/css"
    )


@blueprint.get("/<name>/", defaults={"page": "curves"})
@blueprint.get("/<name>/<any(models, words, workers):page>")
def show(name: str, page: str) -> ResponseReturnValue:
    """Show one page of a study. The curves of an unfinished study reload by themselves."""
    context = {
        **_link_frame(),
        "csrf_token": generate_csrf(),
        "messages": get_flashed_messages(),
    }
    html: str = _analyse("render_page", name, page, request.args.to_dict(flat=False), context)
    if page == "curves" and not runner.measure_progress(_store().get_study(name)).is_finished:
        return html, {"Refresh": "30"}
    return html


@blueprint.get("/<name>/chart.<any(svg, pdf, png):form>")
def chart(name: str, form: str) -> ResponseReturnValue:
    """Send the curves as a file to save."""
    content, mimetype = _analyse("render_chart", name, form, request.args.to_dict(flat=False))
    return Response(
        content,
        mimetype=mimetype,
        headers={"Content-Disposition": f"attachment; filename=curves.{form}"},
    )


@blueprint.post("/<name>/state/<any(running, paused, closed):state>")
def set_state(name: str, state: str) -> ResponseReturnValue:
    """Pause, resume or close the study."""
    runner.set_state(_store().get_study(name), StudyState(state))
    return _report(name, "curves", f"The study is {state}.")


@blueprint.post("/<name>/retry")
def retry(name: str) -> ResponseReturnValue:
    """Queue the models that failed to train again."""
    n_models = runner.retry_failed(_store().get_study(name))
    return _report(name, "curves", f"Models queued again: {n_models}.")


@blueprint.post("/<name>/workers/<worker>/free")
def free(name: str, worker: str) -> ResponseReturnValue:
    """End a worker's lease now."""
    runner.free_slot(_store().get_study(name), worker)
    return _report(name, "workers", f"The slot of {worker} is free.")


@blueprint.post("/<name>/workers/<worker>/exclude")
def exclude(name: str, worker: str) -> ResponseReturnValue:
    """Stop using a worker's answers."""
    n_models = runner.exclude_worker(
        _store().get_study(name),
        worker,
        reason=request.form.get("reason", ""),
        regrow="regrow" in request.form,
    )
    message = f"{worker} is excluded. Models taken out of the curves: {n_models}."
    return _report(name, "workers", message)


def _report(name: str, page: str, message: str) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(".show", name=name, page=page), 303)


def _store() -> Store:
    store: Store = current_app.config["STORE"]
    return store


def _analyse(function: str, *arguments: Any) -> Any:
    """Call a function of `report.dashboard` in its own process, so that no worker waits for it."""
    return current_app.extensions["analysis"].call(function, *arguments)


def _link_frame() -> dict[str, str]:
    """Return the addresses that the frame of every page needs."""
    return {"root": url_for(".index"), "icon": url_for("static", filename="icon.svg")}
