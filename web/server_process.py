"""Starting, watching and ending the process in which `crowdclean.web.server` runs."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import httpx
from tenacity import RetryError, Retrying, retry_if_exception_type, wait_fixed

from crowdclean.web.addresses import make_local_url

# While a browser holds a connection open, the server's processes do not end by themselves, and are
# killed. loky's tracker then frees their semaphores, and would report that as a leak.
_QUIET_TRACKER = "ignore:resource_tracker:UserWarning"


class ModelOptions(NamedTuple):
    """Which version of which study's model to serve, on what terms, and with what token."""

    study: str
    version: int
    keep_hours: float
    keep_feedback_days: float
    token: str


class ServerOptions(NamedTuple):
    """What the web server's process needs to know.

    Attributes:
        url: The database's URL, which may hold a password.
        host: The IP address to listen on.
        port: The port to listen on.
        n_processes: The number of processes that answer requests.
        trust_proxy: Whether to believe `X-Forwarded-*` headers from other machines.
        parent_id: The id of the process that starts it, with which it ends.
        model: The model to serve in place of the studies' pages, if any.
    """

    url: str
    host: str
    port: int
    n_processes: int
    trust_proxy: bool
    parent_id: int
    model: ModelOptions | None = None


class ServerProcess:
    """The web server's process, as `run_server` gives it to its caller."""

    def __init__(self, process: subprocess.Popen[str], options: ServerOptions) -> None:
        self._process = process
        self._options = options

    @property
    def exit_code(self) -> int | None:
        """The code with which the server ended, or None while it runs."""
        return self._process.poll()

    def is_running(self) -> bool:
        """Return whether the server's process is still alive."""
        return self.exit_code is None

    def wait_until_answering(self) -> bool:
        """Block until the server answers a request or has stopped, and return whether it runs.

        An open port is not enough: on some systems it opens before the app has been loaded.
        """
        url = make_local_url(self._options.host, self._options.port)
        retrying = Retrying(
            retry=retry_if_exception_type(httpx.TransportError),
            wait=wait_fixed(0.05),
            stop=lambda _: not self.is_running(),
        )
        with suppress(RetryError), httpx.Client(timeout=1, trust_env=False) as client:
            retrying(client.head, url)
        return self.is_running()


@contextmanager
def run_server(options: ServerOptions) -> Iterator[ServerProcess]:
    """Start the web server as a child process, and end it when the `with` block ends."""
    # -P keeps the user's files in the working folder from being imported in place of modules.
    command = [sys.executable, "-P", "-W", _QUIET_TRACKER, "-m", "crowdclean.web.server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as process:
        try:
            # The options go through a pipe, because other users can read a command line.
            assert process.stdin
            with process.stdin:
                json.dump(options._asdict(), process.stdin)
            yield ServerProcess(process, options)
        finally:
            process.terminate()
            process.wait()  # After Ctrl+C, `Popen` by itself would not wait.
