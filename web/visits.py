"""What the workers' views share: finding the study and the worker, and answering them."""

from enum import StrEnum

from flask import abort, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from crowdclean import runner
from crowdclean.core.errors import IdInUseError, NotFoundError
from crowdclean.settings import Wording
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.web.passes import Pass, find_pass

RETRY_SECONDS = "3"  # How soon a page that cannot go on yet reloads itself.


class Notice(StrEnum):
    """What the next page should point out. It is part of that page's address.

    Attributes:
        REOPENED: The study's link was opened in a browser that had begun already.
        SENT_BEFORE: A form had been sent already, so this time nothing was stored.
        LEFT: The worker has just given up waiting.
    """

    REOPENED = "reopened"
    SENT_BEFORE = "sent-before"
    LEFT = "left"


def render(template: str, **context: object) -> str:
    """Return a page in the given `wording`, or else the request's study's, or else the default."""
    context.setdefault("wording", g.study.settings.wording if "study" in g else Wording())
    return render_template(template, **context)


def go_on(
    study: StoredStudy, anchor: str | None = None, *, notice: Notice | None = None
) -> ResponseReturnValue:
    """Send the browser to the page of the stage that the request's worker is at."""
    address = url_for(
        "workers.show", name=study.name, worker=g.get("worker_id"), notice=notice, _anchor=anchor
    )
    return redirect(address, 303)


def read_answers(prefix: str, n_answers: int) -> list[str]:
    """Return the form's numbered fields, such as "check-0". A missing one is empty."""
    return [request.form.get(f"{prefix}-{number}", "") for number in range(n_answers)]


def find_study(name: str) -> StoredStudy:
    """Return the live study of this name, and remember it for the rest of the request."""
    study: StoredStudy = current_app.config["STORE"].get_study(name)
    if study.simulated and name != current_app.config.get("OWN_SIMULATION"):
        raise NotFoundError("A simulated study takes no people.")
    g.study = study
    return study


def require_pass(study: StoredStudy) -> tuple[Pass, WorkerRecord]:
    """Return the request's pass, valid or not, and its worker. Abort if the browser has none."""
    held = find_pass(study)
    if held is None:
        abort(401)
    g.worker_id = held.worker_id
    return held, study.read_worker(held.worker_id)


def require_worker(name: str) -> tuple[StoredStudy, WorkerRecord]:
    """Return the study and the worker whose page or form the request is for.

    Sending a form takes a worker over from another browser, where that is allowed. Merely looking
    never does, because a link preview looks too.

    Raises:
        IdInUseError: The worker is in another browser.
    """
    study = find_study(name)
    held, worker = require_pass(study)
    if held.opens(worker):
        return study, worker
    if request.method != "POST":
        raise IdInUseError(f"The worker {worker.name} is in another browser.")
    return study, runner.take_over(study, worker.id, held.key, held.session)
