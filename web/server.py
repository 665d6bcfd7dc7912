"""The program that runs the web server. `serve` starts it as a process of its own."""

import gc
import io
import json
import os
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from werkzeug.wsgi import get_content_length

from crowdclean.core.processes import exit_with_parent
from crowdclean.web.server_process import ModelOptions, ServerOptions

if TYPE_CHECKING:
    from flask import Flask

_N_THREADS = 8
_N_THREADS_FOR_MODEL = 32  # They mostly wait, and the more of them do, the larger a batch is.


class _WorkerPagesInTurn:
    """WSGI middleware that answers workers' pages one at a time.

    Threads that compete for the interpreter halve the rate of pages. The server's other threads
    are for requests that mostly wait: slow uploads, the dashboard, and checks with Prolific.
    """

    def __init__(self, app: "Flask") -> None:
        self._app = app
        self._queue = ThreadPoolExecutor(1)  # Unlike a lock, it serves in order of arrival.

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_worker_page = environ["PATH_INFO"].startswith("/study/")
        if is_worker_page and self._buffer_body(environ):
            return self._queue.submit(self._app, environ, start_response).result()
        return self._app(environ, start_response)

    def _buffer_body(self, environ: WSGIEnvironment) -> bool:
        """Read the body into memory, so that a slow upload cannot hold up the queue.

        Returns:
            False if the body was left unread, because its length is unknown or over the limit.
        """
        length: int | None = 0
        if environ["REQUEST_METHOD"] == "POST":
            length = get_content_length(environ)
        if length is None or length > self._app.config["MAX_CONTENT_LENGTH"]:
            return False
        body = b""
        if length:
            body = environ["wsgi.input"].read(length)
        environ["wsgi.input"] = io.BytesIO(body)
        return True


def _load_app(options: ServerOptions, parent_id: int) -> WSGIApplication:
    """Build the app. Granian calls this in each of the processes that answer requests.

    Only they import the app and the database's code, which the process that starts them can skip.
    """
    from crowdclean.storage import Store

    exit_with_parent(parent_id)
    if options.model:
        # Imported here because the studies' pages start faster without scikit-learn.
        from crowdclean.web.deploying import load_model_app

        return load_model_app(Store(options.url), ModelOptions(*options.model))

    from crowdclean.web.app import create_app

    app = create_app(Store(options.url), trust_proxy=options.trust_proxy, analyse_apart=True)
    gc.freeze()  # What is loaded stays, so no page need wait while it is searched for garbage.
    return _WorkerPagesInTurn(app)


def main() -> None:
    """Read `ServerOptions` as JSON from standard input, and serve until terminated or orphaned."""
    options = ServerOptions(**json.load(sys.stdin))
    exit_with_parent(options.parent_id)
    server = Granian(
        "crowdclean.web",
        address=options.host,
        port=options.port,
        interface=Interfaces.WSGI,
        workers=options.n_processes,
        blocking_threads=_N_THREADS_FOR_MODEL if options.model else _N_THREADS,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
    )
    server.serve(target_loader=partial(_load_app, options, os.getpid()), wrap_loader=False)


if __name__ == "__main__":
    main()
