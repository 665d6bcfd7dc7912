"""An executor that runs calls in processes on this machine."""

import importlib
import pickle
import tempfile
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from functools import lru_cache
from pathlib import Path
from typing import Any

import loky

from crowdclean.core.processes import exit_with_parent
from crowdclean.runner.executors.executor import CALLS_PER_PROCESS, T


class LocalExecutor:
    """An `Executor` with a pool of local processes.

    If a process dies, the calls that were under way fail with `BrokenExecutor`, and the next call
    starts a new pool.

    Args:
        n_processes: The size of the pool. None means one process for each core.
    """

    def __init__(self, n_processes: int | None) -> None:
        self.n_processes: int = n_processes or loky.cpu_count()
        self.capacity = CALLS_PER_PROCESS * self.n_processes
        self._folder = tempfile.TemporaryDirectory(prefix="crowdclean-")
        self._pool = self._start_pool()

    def share(self, value: Any) -> Path:
        """Write the value to a temporary file for the processes to read, and return its path."""
        with tempfile.NamedTemporaryFile(dir=self._folder.name, delete=False) as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        return Path(file.name)

    def submit(self, function: Callable[[Any, Any], T], shared: Path, argument: Any) -> Future[T]:
        """Start `function(value, argument)` in one of the processes."""
        try:
            future: Future[T] = self._pool.submit(_call, function, shared, argument)
        except BrokenExecutor:
            self._pool = self._start_pool()
            future = self._pool.submit(_call, function, shared, argument)
        return future

    def close(self) -> None:
        """Kill the processes and delete the files of shared values."""
        self._pool.shutdown(kill_workers=True)
        self._folder.cleanup()

    def _start_pool(self) -> Any:
        pool = loky.ProcessPoolExecutor(self.n_processes, initializer=_prepare_process)
        # Any call starts the processes. They can then load libraries while the caller reads data.
        pool.submit(int)
        return pool


def _prepare_process() -> None:
    exit_with_parent()
    importlib.import_module("crowdclean.rounds.run")


def _call(function: Callable[[Any, Any], T], shared: Path, argument: Any) -> T:
    return function(_load_shared(shared), argument)


@lru_cache(maxsize=4)
def _load_shared(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
