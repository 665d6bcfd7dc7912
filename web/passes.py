"""Which workers a browser may act for.

Several people can share one browser, so its cookie holds a pass for each. Every page names its
worker in its address and in its forms' token, and so stays that worker's whoever comes later.
"""

import secrets
from typing import NamedTuple

from flask import g, request, session
from flask_wtf.csrf import generate_csrf

from crowdclean.storage import StoredStudy, WorkerRecord

_EARLIER = "earlier workers"
_MOST_EARLIER = 30  # A browser drops a cookie of more than 4 kB.


class Pass(NamedTuple):
    """A browser's claim to a worker.

    Attributes:
        worker_id: The worker's id.
        key: The worker's key or, if they are in another browser, the key that taking over sets.
        session: The session in the link that the browser came with.
    """

    worker_id: int
    key: str
    session: str | None = None

    def opens(self, worker: WorkerRecord) -> bool:
        """Return whether this is a valid pass of that worker."""
        return worker.id == self.worker_id and secrets.compare_digest(worker.key, self.key)


def list_passes(study: StoredStudy) -> list[Pass]:
    """Return the browser's passes for a study. The last is of whoever opened a link last."""
    passes = []
    for study_id, *values in session.get(_EARLIER, []):
        if study_id == study.id:
            passes.append(Pass(*values))
    if latest := session.get(f"study {study.id}"):
        passes.append(Pass(*latest))
    return passes


def give_pass(study: StoredStudy, worker: WorkerRecord) -> None:
    """Make this worker the browser's latest. Its earlier workers keep their passes."""
    earlier = session.get(_EARLIER, [])
    if latest := session.get(f"study {study.id}"):
        earlier = [*earlier, [study.id, *latest]]
    others = [entry for entry in earlier if entry[1] != worker.id]
    session.permanent = True
    session[_EARLIER] = others[-_MOST_EARLIER:]
    session[f"study {study.id}"] = [worker.id, worker.key, worker.session]


def find_pass(study: StoredStudy) -> Pass | None:
    """Return the pass of the worker whom the request is for, if the browser holds it.

    An address that names nobody is the latest worker's. A form that names nobody dates from when
    a browser had one worker, and so is the first one's.
    """
    passes = list_passes(study)
    if request.method == "POST":
        named, _ = split_token()
        unnamed = passes[:1]
    else:
        named = request.args.get("worker", "")
        unnamed = passes[-1:]
    matches = [held for held in passes if str(held.worker_id) == named]
    return next(iter(matches if named else unnamed), None)


def make_token() -> str:
    """Return the value for a form's field `csrf_token`, which also names the page's worker."""
    token: str = generate_csrf()
    if "worker_id" in g:
        return f"{g.worker_id}:{token}"
    return token


def split_token() -> tuple[str, str]:
    """Return the worker's id and the CSRF token from the request's form. Either may be empty."""
    worker_id, _, token = request.form.get("csrf_token", "").rpartition(":")
    return worker_id, token
