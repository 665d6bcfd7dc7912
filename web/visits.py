"""What the workers' views share: finding the study and the worker, and answering them."""

import secrets

from flask import (
    abort,
    current_app,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from crowdclean.core.errors import (
    NotFoundError,
)
from crowdclean.settings import Wording
from crowdclean.storage import StoredStudy, WorkerRecord


def render(template: str, **context: object) -> str:
    """Return a page in the wording of the request's study, or else in the default wording."""
    wording = g.study.settings.wording if "study" in g else Wording()
    return render_template(template, wording=wording, **context)


def go_on(study: StoredStudy, anchor: str | None = None) -> ResponseReturnValue:
    """Send the browser to the page of the stage that its worker is at."""
    return redirect(url_for("workers.show", name=study.name, _anchor=anchor), 303)


def read_answers(prefix: str, n_answers: int) -> list[str]:
    """Return the form's numbered fields, such as "check-0". A missing one is empty."""
    return [request.form.get(f"{prefix}-{number}", "") for number in range(n_answers)]


def find_study(name: str) -> StoredStudy:
    """Return the live study of this name, and remember it for the rest of the request."""
    study: StoredStudy = current_app.config["STORE"].get_study(name)
    if study.simulated:
        raise NotFoundError("A simulated study takes no people.")
    g.study = study
    return study


def find_worker(study: StoredStudy) -> WorkerRecord | None:
    """Return the worker whom the request's cookie stands for, if it is still valid."""
    cookie = session.get(f"study {study.id}")
    if not cookie:
        return None
    worker_id, key = cookie
    with study.read() as transaction:
        worker = transaction.workers.get(worker_id)
    if not secrets.compare_digest(worker.key, key):
        return None
    return worker


def require_worker(name: str) -> tuple[StoredStudy, WorkerRecord]:
    """Return the study and the request's worker, or abort if the request has no valid cookie."""
    study = find_study(name)
    worker = find_worker(study)
    if worker is None:
        abort(401)
    return study, worker
