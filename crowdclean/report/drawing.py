"""Drawing charts in a process of their own.

The chart library holds a JavaScript engine, which aborts its whole process when it fails. Kept
apart, it can take nothing with it but the chart.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from typing import Any

from crowdclean.core.errors import CrowdcleanError
from crowdclean.report import drawing_program

_TIME_LIMIT_SECONDS = 60
_CRASH = (
    "The chart library crashed or hung. One cause is a limit on address space, as by `ulimit -v`, "
    "since it reserves 64 GB without using them. If there is such a limit, draw without it."
)


class ChartError(CrowdcleanError):
    """The chart library failed."""


class DrawingProcess:
    """One run of `drawing_program` at a time, which is started again after it has failed."""

    def __init__(self, time_limit_seconds: float = _TIME_LIMIT_SECONDS) -> None:
        self._time_limit_seconds = time_limit_seconds
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        """Start the process unless it is running. It gets ready while the caller goes on."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = subprocess.Popen(
                    [sys.executable, "-P", drawing_program.__file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                )
            return self._process

    def stop(self) -> None:
        """End the process, if there is one."""
        process, self._process = self._process, None
        if process is not None:
            # Leaving the block closes the pipes, and one may still hold half a request.
            with suppress(OSError), process:
                process.kill()

    def draw(self, specs: list[dict[str, Any]], form: str) -> list[bytes]:
        """Return an "svg", "pdf" or "png" image of each Vega-Lite specification.

        Raises:
            ChartError: The library refused a specification, crashed, or took too long.
        """
        with self._lock:
            try:
                answer = self._ask(form, specs)
            except (OSError, EOFError, pickle.UnpicklingError) as error:
                raise ChartError(_CRASH) from error
        if isinstance(answer, str):
            first_lines = " ".join(answer.splitlines()[:2])  # A JavaScript traceback follows.
            raise ChartError(f"The chart library failed ({first_lines}).")
        return answer

    def _ask(self, form: str, specs: list[dict[str, Any]]) -> list[bytes] | str:
        process = self.start()
        assert process.stdin and process.stdout
        deadline = threading.Timer(self._time_limit_seconds, process.kill)
        deadline.start()
        try:
            pickle.dump((form, specs), process.stdin)
            process.stdin.flush()
            answer: list[bytes] | str = pickle.load(process.stdout)
        except BaseException:
            self.stop()  # After Ctrl+C too, or the next chart would get this one's image.
            raise
        finally:
            deadline.cancel()
        return answer


def get_drawing_process() -> DrawingProcess:
    """Return the one that all charts of this process share."""
    return _make_drawing_process(os.getpid())  # A fork must not share its parent's pipes.


def prepare_to_draw() -> None:
    """Let the chart library get ready in the background, because charts will soon be needed."""
    with suppress(OSError):  # The first chart will report it.
        get_drawing_process().start()


@cache
def _make_drawing_process(owner_id: int) -> DrawingProcess:
    process = DrawingProcess()
    atexit.register(process.stop)
    return process
