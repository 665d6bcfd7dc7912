"""One local process that makes calls, and that can be killed without harm to any other."""

import importlib
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from typing import Any, NamedTuple

from crowdclean.core.garbage import collect_garbage_less_often
from crowdclean.core.processes import exit_with_parent, make_process_pool
from crowdclean.core.time_limit import TimeLimit, TimeLimitError
from crowdclean.runner.executors.executor import T

_MOST_HELD = 4

# Inside the process: the shared values that it was sent last, by their keys.
_HELD: dict[int, Any] = {}


class SharedValue(NamedTuple):
    """A large value, which a process is sent only when it lacks it."""

    key: int
    pickled: bytes


class _NotHeldError(Exception):
    """The process lacks the shared value of a call."""


class Process:
    """A process that makes one call at a time. If it has died, the next call starts another."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_closed = False
        self._start()

    def call(
        self,
        function: Callable[[Any, Any], T],
        shared: SharedValue,
        argument: Any,
        limit: TimeLimit | None,
    ) -> T:
        """Return `function(value, argument)`. The time limit begins once the process is ready.

        Raises:
            BrokenExecutor: The process died during the call.
            TimeLimitError: The call overran, and the process was killed.
        """
        try:
            return self._wait_for(self._submit(function, shared.key, None, argument), limit)
        except _NotHeldError:
            return self._wait_for(
                self._submit(function, shared.key, shared.pickled, argument), limit
            )

    def close(self) -> None:
        """Kill the process for good."""
        with self._lock:
            self._is_closed = True
            self._pool.shutdown(kill_workers=True)

    def _start(self) -> None:
        self._pool = make_process_pool(_prepare_process)
        self._ready = self._pool.submit(int)  # Any call starts the process.

    def _restart(self) -> None:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            self._pool.shutdown(kill_workers=True)
            self._start()

    def _submit(
        self, function: Callable[[Any, Any], T], key: int, pickled: bytes | None, argument: Any
    ) -> Future[T]:
        call = (function, key, pickled, argument)
        try:
            self._ready.result()
            future: Future[T] = self._pool.submit(_call, *call)
        except BrokenExecutor:
            self._restart()
            self._ready.result()
            future = self._pool.submit(_call, *call)
        return future

    def _wait_for(self, future: Future[T], limit: TimeLimit | None) -> T:
        try:
            return limit.wait_for(future) if limit else future.result()
        except TimeLimitError:
            self._restart()
            raise


def _prepare_process(parent_id: int) -> None:
    exit_with_parent(parent_id)
    collect_garbage_less_often()
    importlib.import_module("crowdclean.rounds.run")


def _call(function: Callable[[Any, Any], T], key: int, pickled: bytes | None, argument: Any) -> T:
    if pickled is not None:
        _HELD[key] = pickle.loads(pickled)
    if key not in _HELD:
        raise _NotHeldError
    if len(_HELD) > _MOST_HELD:
        del _HELD[next(iter(_HELD))]
    return function(_HELD[key], argument)
