"""The web server as a process of its own, which `serve` starts. Its options come as JSON on standard input."""

import io
import json
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from werkzeug.wsgi import get_content_length

from crowdclean.core.processes import exit_with_parent
from crowdclean.storage import Store
from crowdclean.web import create_app

_N_THREADS = 8


def _load_app(options: dict[str, Any]) -> WSGIApplication:
    exit_with_parent()
    app = create_app(Store(options["url"]), trust_proxy=options["trust_proxy"], analyse_apart=True)
    return _take_turns(app)


def _take_turns(app: Flask) -> WSGIApplication:
    """Answer workers' pages one at a time: threads that fight over the interpreter halve the rate.

    The other threads are for what waits on something else: slow uploads, the dashboard, and checks with Prolific.
    """
    queue = ThreadPoolExecutor(1)  # Unlike a lock, it serves in order of arrival.

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = get_content_length(environ) if environ["REQUEST_METHOD"] == "POST" else 0
        if (
            not environ["PATH_INFO"].startswith("/study/")
            or length is None
            or length > app.config["MAX_CONTENT_LENGTH"]
        ):
            return app(environ, start_response)
        environ["wsgi.input"] = io.BytesIO(environ["wsgi.input"].read(length) if length else b"")
        return queue.submit(app, environ, start_response).result()

    return call


def main() -> None:
    options = json.load(sys.stdin)
    exit_with_parent()
    server = Granian(
        "crowdclean.web",
        address=options["host"],
        port=options["port"],
        interface=Interfaces.WSGI,
        workers=options["n_processes"],
        blocking_threads=_N_THREADS,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
    )
    server.serve(target_loader=partial(_load_app, options), wrap_loader=False)


if __name__ == "__main__":
    main()
