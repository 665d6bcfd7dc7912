"""The workers' pages of a simulation, for a program in this process. No port is opened."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

from flask import Flask, request
from werkzeug.datastructures import MultiDict

from crowdclean.core.errors import CrowdcleanError, SubmissionError
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.web import create_app
from crowdclean.web.passes import give_pass


class InnerBrowser:
    """One worker's browser, which runs no scripts."""

    def __init__(self, app: Flask, study: StoredStudy, worker: WorkerRecord) -> None:
        self._client = app.test_client()
        self._client.get("/enter", query_string={"worker": worker.id})
        self._address = f"/study/{study.name}"

    def read(self) -> str:
        """Return the HTML of the page that the worker is at."""
        return self._client.get(self._address).text

    def send(self, action: str, form: Mapping[str, Sequence[str]]) -> None:
        """Send a page's form.

        Raises:
            SubmissionError: The answers do not fit what was shown. Nothing is stored.
        """
        fields: MultiDict[str, str] = MultiDict(
            {name: list(values) for name, values in form.items()}
        )
        response = self._client.post(action, data=fields)
        if response.location is None:  # A form that is taken leads to the next page.
            raise SubmissionError("The page did not take these answers.")


class InnerSite:
    """An app that admits workers to one simulation, which a served app never does."""

    def __init__(self, study: StoredStudy) -> None:
        self._study = study
        self._app = create_app(study.store)
        self._app.config.update(OWN_SIMULATION=study.name, PROPAGATE_EXCEPTIONS=True)
        self._app.add_url_rule("/enter", view_func=self._enter)
        self._app.register_error_handler(CrowdcleanError, _pass_on)

    def open_browser(self, worker: WorkerRecord) -> InnerBrowser:
        """Return a browser for a worker who has joined."""
        return InnerBrowser(self._app, self._study, worker)

    def _enter(self) -> str:
        with self._study.read() as transaction:
            worker = transaction.workers.get(int(request.args["worker"]))
        give_pass(self._study, worker)
        return ""


def _pass_on(error: CrowdcleanError) -> NoReturn:
    """Let the caller have the error itself, in place of the apology that people get."""
    raise error
