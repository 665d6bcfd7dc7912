"""Running live studies.

The web server answers requests in processes of its own. The process that calls `serve` trains the
models and recruits. The two share nothing but the database, so either can be killed without loss.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from crowdclean.core.errors import CrowdcleanError, StorageError
from crowdclean.recruitment.invitations import (
    remember_server_url,
    require_server_url,
)
from crowdclean.recruitment.prolific import Prolific
from crowdclean.recruitment.sync import sync_places
from crowdclean.runner.executors import Executor, open_executor
from crowdclean.runner.serving_again import prepare_to_serve
from crowdclean.runner.start import start_study
from crowdclean.runner.together.ending import reset_timer, watch_timer
from crowdclean.runner.trainer import Trainer
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import Study, StudySource
from crowdclean.study.prepared import PreparedStudy
from crowdclean.web.addresses import make_shared_url, require_free_port
from crowdclean.web.links import Links, log_links, make_links
from crowdclean.web.server_process import ServerOptions, ServerProcess, run_server

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_TIMER_SECONDS = 1
_RECRUIT_SECONDS = 15
_STORAGE_RETRY_SECONDS = 5


def serve(
    *studies: StudySource,
    db: str | Path | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    web_processes: int = 1,
    trust_proxy: bool = False,
    train: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_ready: Callable[[Links], object] = log_links,
) -> None:
    """Start or resume these studies, and serve every live study in the database until interrupted.

    This shows workers their tasks, trains each model once its votes are in, and opens places on
    Prolific for a study that has a budget. It blocks until it is interrupted, as by Ctrl+C. Nothing
    is lost by that: serving again goes on where the studies are.

    Args:
        *studies: Study files, names of shipped studies, or anything else that `load_study` takes.
            Without any, the database must exist, and the studies in it are served.
        db: The path of an SQLite file, or a database's URL. By default it is `CROWDCLEAN_DB`, or
            else `crowdclean.db` in the working folder.
        host: The address to listen on. "0.0.0.0" opens the server to the network.
        port: The port to listen on.
        web_processes: The number of processes that answer requests.
        trust_proxy: Believe `X-Forwarded-*` headers from any address, not only from this machine.
            Set it only if the server can be reached through the proxy alone.
        train: Also train models and recruit. Further servers on one database can leave that to
            the first.
        jobs: The number of processes that train models. By default there is one for each core.
        scheduler: The address of a Dask scheduler, to train on a cluster instead.
        on_ready: Called once with the `Links`, when the server answers requests. By default
            they are logged.

    Raises:
        CrowdcleanError: A study, the database or the port cannot be used, or the web server
            stopped by itself.
    """
    address = require_free_port(host, port)
    with ExitStack() as stack:
        executor = None
        if train:
            executor = stack.enter_context(open_executor(jobs, scheduler, inline=False))
        # Studies are prepared first, so that a mistake in one leaves the database untouched.
        loaded = _load_and_prepare(studies, db)
        store = stack.enter_context(Store(db, create=bool(studies)))
        started = {start_study(store, study): prepared for study, prepared in loaded}
        if train:  # Only the server that trains watches the timers.
            for study in _list_live(store):
                reset_timer(study)

        options = ServerOptions(store.url, address, port, web_processes, trust_proxy, os.getpid())
        server = stack.enter_context(run_server(options))
        trainer = None
        if executor:
            trainer = _start_training(executor, store, started)
        if not server.wait_until_answering():
            raise CrowdcleanError(
                f"The web server could not start (code {server.exit_code}). "
                "Mend what it reported above, and serve again."
            )

        server_url = make_shared_url(address, port)
        if train:  # Further servers leave both the links and recruiting to the first.
            for study in _list_live(store):
                remember_server_url(study, server_url)
            threading.Thread(target=_keep_recruiting, args=(store, server), daemon=True).start()
        on_ready(make_links(store, list(started) or _list_live(store), server_url))
        _keep_training(trainer, store, server)
        raise CrowdcleanError(
            f"The web server stopped (code {server.exit_code}). "
            "Serve again to go on; nothing is lost."
        )


def _load_and_prepare(
    sources: Iterable[Any], db: str | Path | None
) -> list[tuple[Study, PreparedStudy]]:
    """Return each study with its prepared form. Of two with the same name, the later one counts."""
    by_name = {}
    for source in sources:
        study, prepared = prepare_to_serve(source, db)
        recruitment = study.settings.recruitment
        if recruitment.public_url:
            require_server_url(recruitment.public_url, source="recruitment.public_url")
        if recruitment.budget:
            with Prolific():
                pass  # This fails without a token, with which no arrival could be checked.
        by_name[study.settings.name] = (study, prepared)
    return list(by_name.values())


def _start_training(
    executor: Executor, store: Store, started: dict[StoredStudy, PreparedStudy]
) -> Trainer:
    """Return a trainer that has begun its first models, which train while the server starts."""
    trainer = Trainer(executor)
    for stored, prepared in started.items():
        trainer.adopt(stored, prepared)
    _step_trainer(trainer, store)
    return trainer


def _keep_training(trainer: Trainer | None, store: Store, server: ServerProcess) -> None:
    """Train for as long as the web server runs. Without a trainer, only wait for it to stop."""
    next_look = 0.0
    while server.is_running():
        if trainer and time.monotonic() >= next_look:
            _watch_timers(store)
            next_look = time.monotonic() + _TIMER_SECONDS
        is_busy = trainer is not None and _step_trainer(trainer, store)
        if not is_busy:
            time.sleep(_POLL_SECONDS)


def _watch_timers(store: Store) -> None:
    try:
        for study in _list_live(store):
            watch_timer(study)
    except CrowdcleanError as error:  # The next look must still come.
        logger.warning("%s", error)


def _step_trainer(trainer: Trainer, store: Store) -> bool:
    """Return whether there was work to do. A database that is down is waited for."""
    try:
        return trainer.step(store.list_with_ready_models(), wait_seconds=_POLL_SECONDS)
    except StorageError as error:
        logger.warning("%s", error)
        time.sleep(_STORAGE_RETRY_SECONDS)
        return False


def _keep_recruiting(store: Store, server: ServerProcess) -> None:
    while server.is_running():
        try:
            for study in _list_live(store):
                sync_places(study)
        except Exception:  # Whatever goes wrong in one pass, the next must still come.
            logger.exception("Recruiting failed, and will be tried again.")
        time.sleep(_RECRUIT_SECONDS)


def _list_live(store: Store) -> list[StoredStudy]:
    studies = map(store.get_study, store.list_names())
    return [study for study in studies if not study.simulated]
