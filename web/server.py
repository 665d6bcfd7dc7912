"""The web server as a process of its own, which `serve` starts. Its options come as JSON on standard input."""

import json
import sys
from functools import partial
from typing import Any

from flask import Flask
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from crowdclean.processes import exit_with_parent
from crowdclean.storage import Store
from crowdclean.web import create_app

_N_THREADS = 8


def _load_app(options: dict[str, Any]) -> Flask:
    exit_with_parent()
    return create_app(Store(options["url"]), trust_proxy=options["trust_proxy"], analyse_apart=True)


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
