"""Serving one of a study's models.

The web server answers requests in processes of its own, each of which trains the stored version
again. The process that calls `deploy` erases documents whose time is up.
"""

import logging
import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from wsgiref.types import WSGIApplication

from crowdclean.core.errors import CrowdcleanError, SettingsError, StorageError
from crowdclean.deployment import terms
from crowdclean.deployment.service import Service
from crowdclean.deployment.versions import find_version, store_version
from crowdclean.runner.start import restore_study
from crowdclean.storage import Store, StoredStudy
from crowdclean.storage.erasing import Eraser
from crowdclean.storage.served import Retention
from crowdclean.study.prepared import PreparedStudy
from crowdclean.web.addresses import make_shared_url, require_free_port
from crowdclean.web.model_api import create_model_app
from crowdclean.web.server_process import ModelOptions, ServerOptions, ServerProcess, run_server

logger = logging.getLogger(__name__)

TOKEN_VARIABLE = "CROWDCLEAN_TOKEN"
_ERASE_SECONDS = 1
_SHORTEST_NETWORK_TOKEN = 16  # Nothing limits a caller's guesses.


@dataclass(frozen=True)
class Deployment:
    """A model that is being served, which `deploy` passes to `on_ready`.

    Attributes:
        url: The server's address.
        token: What callers send as `Authorization: Bearer`.
        version: The number of the version.
        model: A sentence on which model that is.
        limits: Sentences on what a request may hold.
        retention: Sentences on how long a caller's document is kept.
    """

    url: str
    token: str = field(repr=False)
    version: int
    model: str
    limits: str
    retention: str


def _log_deployment(deployment: Deployment) -> None:
    token = f"in {TOKEN_VARIABLE}" if TOKEN_VARIABLE in os.environ else deployment.token
    logger.warning("Serving: %s. The token is %s", deployment, token)


def deploy(
    name: str,
    *,
    model: str | None = None,
    version: int | None = None,
    db: str | Path | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    web_processes: int = 1,
    keep_hours: float | None = None,
    keep_feedback_days: float | None = None,
    on_ready: Callable[[Deployment], object] = _log_deployment,
) -> None:
    """Store a study's model as a numbered version, and serve it over HTTP until interrupted.

    Callers need the token in `CROWDCLEAN_TOKEN`. If that is not set, one is made for the study,
    and stays the same from one deploy to the next.

    Args:
        name: The study's name. If no live study has it, its latest simulation is served.
        model: The model, named as for `Results`. The default is the first arm's consensus.
        version: The number of an earlier version, to serve instead.
        db: A database URL or an SQLite file, as for `open_results`.
        host: The address to listen on. "0.0.0.0" opens the server to the network.
        port: The port to listen on.
        web_processes: The number of processes that answer requests.
        keep_hours: How long a caller's document waits for feedback before it is erased. With 0
            none is stored. The default is as in the study's last deploy, and at first 24.
        keep_feedback_days: How long after its prediction a document with feedback is erased. The
            default is as in the study's last deploy, and at first 30.
        on_ready: Called once with the `Deployment`, when the server answers requests. By default
            it is logged.

    Raises:
        CrowdcleanError: The study, the model, the token or the port cannot be used, or the web
            server stopped by itself.
    """
    if model is not None and version is not None:
        raise SettingsError("A version is one model already. Give --model or --version, not both.")
    address = require_free_port(host, port)
    with Store(db, create=False) as store:
        study = store.find_study(name)
        token = _find_token(study, address)
        retention = terms.choose_retention(study, keep_hours, keep_feedback_days)
        url = make_shared_url(address, port)
        deployment = _rehearse(study, model, version, retention, url, token)
        with study.write() as transaction:
            transaction.served.set_retention(retention)
        eraser = Eraser(store, doubt_log=True)
        eraser.run()

        served = ModelOptions(study.name, deployment.version, *retention, token)
        options = ServerOptions(store.url, address, port, web_processes, False, os.getpid(), served)
        with run_server(options) as server:
            if server.wait_until_answering():
                on_ready(deployment)
            _keep_erasing(eraser, server)
            raise CrowdcleanError(
                f"The web server stopped (code {server.exit_code}). "
                "Mend what it reported above, and deploy again; nothing is lost."
            )


def load_model_app(store: Store, options: ModelOptions) -> WSGIApplication:
    """Return the app that `deploy` asked one of the web server's processes for."""
    study = store.get_study(options.study)
    version = find_version(study, options.version)
    retention = Retention(options.keep_hours, options.keep_feedback_days)
    service = Service(study, PreparedStudy(restore_study(study)), version, retention)
    return create_model_app(service, options.token)


def _find_token(study: StoredStudy, address: str) -> str:
    token = os.environ.get(TOKEN_VARIABLE)
    if token is None:
        return study.store.get_secret(f"callers of {study.name}")
    token = token.strip()
    way_out = "Set it to a long random word, or unset it to have a token made."
    if not re.fullmatch(r"[!-~]+", token):
        raise SettingsError(
            f"{TOKEN_VARIABLE} is empty, or has spaces or characters beyond ASCII. {way_out}"
        )
    if len(token) < _SHORTEST_NETWORK_TOKEN and not ip_address(address).is_loopback:
        raise SettingsError(
            f"{TOKEN_VARIABLE} has fewer than {_SHORTEST_NETWORK_TOKEN} characters, so others on "
            f"the network could guess it. {way_out}"
        )
    return token


def _rehearse(
    study: StoredStudy,
    model: str | None,
    number: int | None,
    retention: Retention,
    url: str,
    token: str,
) -> Deployment:
    """Build the service once here, where a fault in it becomes a plain message."""
    version = None if number is None else find_version(study, number)
    prepared = PreparedStudy(restore_study(study))
    version = version or store_version(study, prepared, model)
    service = Service(study, prepared, version, retention)
    return Deployment(
        url=url,
        token=token,
        version=version.number,
        model=terms.describe_model(service),
        limits=terms.describe_limits(service),
        retention=terms.describe_retention(retention),
    )


def _keep_erasing(eraser: Eraser, server: ServerProcess) -> None:
    while server.is_running():
        time.sleep(_ERASE_SECONDS)
        try:
            eraser.run()
        except StorageError as error:
            logger.warning("%s", error)
