"""Starting, watching and ending the process in which `crowdclean.web.server` runs."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from tenacity import RetryError, Retrying, retry_if_exception_type, wait_fixed

from crowdclean.core.errors import SettingsError

# A server that listens on every interface is reached through the loopback one.
_LOOPBACK_FOR_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class ServerOptions(NamedTuple):
    """What the web server's process needs to know.

    Attributes:
        url: The database's URL, which may hold a password.
        host: The IP address to listen on.
        port: The port to listen on.
        n_processes: The number of processes that answer requests.
        trust_proxy: Whether to believe `X-Forwarded-*` headers from other machines.
    """

    url: str
    host: str
    port: int
    n_processes: int
    trust_proxy: bool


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

    def wait_until_listening(self) -> None:
        """Block until the server accepts connections, or until it has stopped."""
        host = _LOOPBACK_FOR_WILDCARD.get(self._options.host, self._options.host)
        retrying = Retrying(
            retry=retry_if_exception_type(OSError),
            wait=wait_fixed(0.05),
            stop=lambda _: not self.is_running(),
        )
        with suppress(RetryError):
            connection = retrying(socket.create_connection, (host, self._options.port), timeout=1)
            connection.close()


@contextmanager
def run_server(options: ServerOptions) -> Iterator[ServerProcess]:
    """Start the web server as a child process, and end it when the `with` block ends."""
    # -P keeps the user's files in the working folder from being imported in place of modules.
    command = [sys.executable, "-P", "-m", "crowdclean.web.server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as process:
        try:
            # The options go through a pipe, because other users can read a command line.
            assert process.stdin
            with process.stdin:
                json.dump(options._asdict(), process.stdin)
            yield ServerProcess(process, options)
        finally:
            process.terminate()


def require_free_port(host: str, port: int) -> str:
    """Return the host's IP address, after checking that the port on it is free.

    The web server would silently share a port that another server is using, so this tries it first.

    Raises:
        SettingsError: The host is unknown, or the port is busy or not allowed.
    """
    name = "127.0.0.1" if host == "localhost" else host
    try:
        candidates = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM)
        family, *_, socket_address = candidates[0]
        address = str(socket_address[0])
        socket.create_server((address, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise SettingsError(
            f"{host}, port {port} cannot be used ({error}). Choose another with --port or --host."
        ) from None
    return address
