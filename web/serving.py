"""Running live studies: the web server in its own processes; training and recruiting from this one."""

import json
import logging
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crowdclean.core.errors import CrowdcleanError, SettingsError, StorageError
from crowdclean.recruitment.links import make_join_link
from crowdclean.recruitment.prolific import Prolific
from crowdclean.recruitment.sync import sync_places
from crowdclean.runner.executors import open_executor
from crowdclean.runner.start import start_study
from crowdclean.runner.trainer import Trainer
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import load_study
from crowdclean.study.prepared import PreparedStudy

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_RECRUIT_SECONDS = 15


@dataclass(frozen=True)
class Links:
    workers: dict[str, str]  # By study.
    researcher: str


def serve(
    *studies: Any,
    db: str | Path | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    web_processes: int = 1,
    trust_proxy: bool = False,
    train: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_ready: Callable[[Links], object] = lambda links: logger.warning("Serving: %s", links),
) -> None:
    """Start or resume these studies, and serve every live study in the database until interrupted.

    Args:
        train: Also grow models and recruit. Further servers on one database can leave that to the first.
    """
    host = _require_free_port(host, port)
    with ExitStack() as stack:
        executor = (
            stack.enter_context(open_executor(jobs, scheduler, inline=False)) if train else None
        )
        prepared_studies = {}
        for study in map(load_study, studies):
            if study.settings.recruitment.budget:
                stack.enter_context(Prolific())  # Without a token, no arrival could be checked.
            prepared_studies[study.settings.name] = study, PreparedStudy(study).warm_up()
        store = stack.enter_context(Store(db, create=bool(studies)))
        started = {
            start_study(store, study): prepared for study, prepared in prepared_studies.values()
        }
        options = {
            "url": store.url,
            "host": host,
            "port": port,
            "n_processes": web_processes,
            "trust_proxy": trust_proxy,
        }
        server = stack.enter_context(_run_web_server(options))
        trainer = Trainer(executor) if executor else None
        if trainer:
            for stored, prepared in started.items():
                trainer.adopt(stored, prepared)
            _train(trainer, store)
            threading.Thread(target=_recruit, args=(store, server), daemon=True).start()
        _await_port(host, port, server)
        on_ready(_make_links(store, list(started) or _list_live(store), host, port))
        while server.poll() is None:
            if not (trainer and _train(trainer, store)):
                time.sleep(_POLL_SECONDS)
        raise CrowdcleanError(
            f"The web server stopped (code {server.returncode}). Serve again to go on; nothing is lost."
        )


def _train(trainer: Trainer, store: Store) -> bool:
    try:
        return trainer.step(store.list_with_ready_models(), wait_seconds=_POLL_SECONDS)
    except StorageError as error:
        logger.warning("%s", error)
        time.sleep(5)
        return False


def _recruit(store: Store, server: "subprocess.Popen[str]") -> None:
    while server.poll() is None:
        try:
            for study in _list_live(store):
                if study.settings.recruitment.budget:
                    sync_places(study)
        except Exception:  # Whatever one pass meets, the next must still come.
            logger.exception("Recruiting failed, and will be tried again.")
        time.sleep(_RECRUIT_SECONDS)


def _list_live(store: Store) -> list[StoredStudy]:
    return [study for study in map(store.get_study, store.list_names()) if not study.simulated]


def _make_links(store: Store, studies: list[StoredStudy], host: str, port: int) -> Links:
    local = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname()}.get(
        host, f"[{host}]" if ":" in host else host
    )
    base = f"http://{local}:{port}"
    public = next(
        filter(None, (study.settings.recruitment.public_url for study in studies)), base
    ).rstrip("/")
    workers = {study.name: make_join_link(study, base) for study in studies}
    return Links(workers, f"{public}/researcher/?token={store.get_secret('researcher')}")


@contextmanager
def _run_web_server(options: dict[str, Any]) -> Iterator["subprocess.Popen[str]"]:
    # The options go through a pipe, since other users can read a command line and the URL may hold a password.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "crowdclean.web.server"], stdin=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdin
            with server.stdin:
                json.dump(options, server.stdin)
            yield server
        finally:
            server.terminate()


def _require_free_port(host: str, port: int) -> str:
    """The host's address. The server would share a busy port without a word, so we try it first."""
    try:
        family, *_, address = socket.getaddrinfo(
            "127.0.0.1" if host == "localhost" else host, port, type=socket.SOCK_STREAM
        )[0]
        socket.create_server((str(address[0]), port), family=family).close()
    except (OSError, OverflowError) as error:
        raise SettingsError(
            f"{host}, port {port} cannot be used ({error}). Choose another with --port or --host."
        ) from None
    return str(address[0])


def _await_port(host: str, port: int, server: "subprocess.Popen[str]") -> None:
    while server.poll() is None:
        try:
            socket.create_connection(
                ({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port), timeout=1
            ).close()
            return
        except OSError:
            time.sleep(0.05)
