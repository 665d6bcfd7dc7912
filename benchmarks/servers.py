"""Start, wait for and stop servers on this machine's loopback address."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx


def find_free_port():
    """Return a port on which nothing listens at the moment."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    """Return whether a server accepts connections on the port."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=60):
    """Call `condition` until it returns something true, and return that.

    Raises:
        TimeoutError: It did not do so within `seconds`.
    """
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        result = condition()
        if result:
            return result
        time.sleep(0.02)
    raise TimeoutError(f"Waited {seconds} seconds in vain.")


class Server:
    """A context manager that runs `crowdclean serve` with the given arguments.

    The server gets a process group of its own, so that leaving the context ends its children too.

    Attributes:
        port: The port on which it listens.
        url: Its address, without a final slash.
        command: The command line that starts it.
        process: The server's first process, once the context is entered.
        researcher_link: The dashboard's link with its token, once the context is entered.
    """

    opening = ("serve", "--jobs", 1)

    def __init__(self, *arguments):
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        words = [*self.opening, *arguments, "--port", self.port]
        self.command = [sys.executable, "-m", "crowdclean", *map(str, words)]

    def __enter__(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        if self._wait_until_ready():
            return self
        self.__exit__()
        raise RuntimeError("The server ended before it printed its links.")

    def _wait_until_ready(self):
        for line in self.process.stdout:
            if line.startswith("Researcher"):
                self.researcher_link = line.split()[1]
                return True
        return False

    def __exit__(self, *_):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process.stdout.close()


class ModelServer(Server):
    """A context manager that runs `crowdclean deploy` in the same way.

    Attributes:
        printed: What it printed on starting, by the word that opens each line.
        headers: The header with its token, once the context is entered.
    """

    opening = ("deploy",)

    def connect(self):
        """Return a client that sends the token."""
        return httpx.Client(base_url=self.url, headers=self.headers, timeout=60, trust_env=False)

    def _wait_until_ready(self):
        self.printed = {}
        for line in self.process.stdout:
            name, _, text = line.partition(":")
            self.printed[name] = text.strip()
            if name == "Serving":
                token = os.environ.get("CROWDCLEAN_TOKEN") or self.printed["Token"]
                self.headers = {"Authorization": f"Bearer {token}"}
                return True
        return False


class ListServer(Server):
    """A context manager that runs `crowdclean clean` in the same way.

    Attributes:
        link: The list's link with its token, once the context is entered.
    """

    opening = ("clean", "--no-browser")

    def _wait_until_ready(self):
        for line in self.process.stdout:
            if line.startswith("You:"):
                self.link = line.split()[1]
                return True
        return False
