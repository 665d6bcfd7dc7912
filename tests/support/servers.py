"""Servers on loopback that a test starts and ends itself."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

from werkzeug.serving import make_server


def find_free_port():
    """Return a port on loopback that was free a moment ago."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    """Return whether this port on loopback accepts connections."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=60):
    """Return the condition's first true value, or fail after this many seconds.

    This is for waiting on other processes. What runs in this one is tested with a clock.
    """
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


@contextmanager
def serve_in_thread(app):
    """Serve a WSGI app for the length of a `with` block, and yield its URL."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


class Server:
    """`crowdclean serve` with these arguments, in a process group of its own.

    Entering a `with` block starts it and waits until it is ready. Leaving the block kills the whole
    group. It can then be entered again, and uses the same port.
    """

    def __init__(self, *arguments):
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        options = ["--port", str(self.port), "--jobs", "1"]
        self.command = [sys.executable, "-m", "crowdclean", "serve", *options, *map(str, arguments)]

    def __enter__(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        for line in self.process.stdout:
            if line.startswith("Researcher"):
                self.researcher_link = line.split()[1]
                return self
        raise AssertionError("The server ended without printing its links.")

    def __exit__(self, *_):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process.stdout.close()
