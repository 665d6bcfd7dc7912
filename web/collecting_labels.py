"""A server for one labelling. It neither trains nor recruits for the database's other studies."""

import os
import time
from collections.abc import Callable

import httpx

from crowdclean.analysis.labelling.outcomes import find_outcome
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import CrowdcleanError
from crowdclean.recruitment.listing_record import read_listing
from crowdclean.runner.executors import InlineExecutor
from crowdclean.runner.labelling import make_label_path
from crowdclean.runner.trainer import Trainer
from crowdclean.storage import StoredStudy
from crowdclean.web.addresses import find_free_port, make_shared_url, require_free_port
from crowdclean.web.server_process import ServerOptions, run_server

_POLL_SECONDS = 1
_LAST_PAGE_SECONDS = 3  # The server stays so long after the last label, for the page of thanks.


def find_running_server(study: StoredStudy, labelling: StoredStudy) -> str | None:
    """Return the address at which the study was last served, if the labelling opens there."""
    for served in (labelling, study):
        server_url = read_listing(served).get("server_url")
        if not server_url:
            continue
        try:
            reply = httpx.get(server_url + make_label_path(labelling), timeout=3, trust_env=False)
        except httpx.HTTPError:
            continue
        if reply.headers.get("location", "").endswith("/arrive"):
            return str(server_url)
    return None


def collect_labels(
    snapshot: Snapshot,
    labelling: StoredStudy,
    host: str,
    port: int | None,
    *,
    on_ready: Callable[[str], object],
    on_finished: Callable[[], object],
) -> None:
    """Serve a labelling until it is finished. `on_ready` is given the server's address."""
    port = port or find_free_port(host)
    address = require_free_port(host, port)
    options = ServerOptions(labelling.store.url, address, port, 1, False, os.getpid())
    with run_server(options) as server:
        if server.wait_until_answering():
            on_ready(make_shared_url(address, port))
        while not _is_finished(snapshot, labelling):
            if not server.is_running():
                raise CrowdcleanError(
                    f"The web server stopped (code {server.exit_code}). "
                    "Run this again to go on; nothing is lost."
                )
            time.sleep(_POLL_SECONDS)
        on_finished()
        time.sleep(_LAST_PAGE_SECONDS)


def _is_finished(snapshot: Snapshot, labelling: StoredStudy) -> bool:
    """Also mark the full pages as done, as a server's trainer would."""
    is_finished = find_outcome(snapshot, labelling.name).is_finished
    Trainer(InlineExecutor()).drain(labelling)
    return is_finished
