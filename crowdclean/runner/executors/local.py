"""Processes on this machine. A pool in which one has died is replaced."""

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
from crowdclean.runner.executors.executor import T


class LocalExecutor:
    def __init__(self, n_processes: int | None) -> None:
        self.n_processes: int = n_processes or loky.cpu_count()
        self.capacity = 2 * self.n_processes
        self._folder = tempfile.TemporaryDirectory(prefix="crowdclean-")
        self._pool = self._start_pool()

    def _start_pool(self) -> Any:
        pool = loky.ProcessPoolExecutor(self.n_processes, initializer=_start_process)
        pool.submit(int)  # The processes load their libraries while the caller reads its data.
        return pool

    def share(self, value: Any) -> Path:
        with tempfile.NamedTemporaryFile(dir=self._folder.name, delete=False) as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        return Path(file.name)

    def submit(self, function: Callable[[Any, Any], T], shared: Path, argument: Any) -> Future[T]:
        try:
            future: Future[T] = self._pool.submit(_call, function, shared, argument)
        except BrokenExecutor:
            self._pool = self._start_pool()
            future = self._pool.submit(_call, function, shared, argument)
        return future

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        self._folder.cleanup()


def _start_process() -> None:
    exit_with_parent()
    importlib.import_module("crowdclean.rounds.run")


def _call(function: Callable[[Any, Any], T], shared: Path, argument: Any) -> T:
    return function(_load(shared), argument)


@lru_cache(maxsize=4)
def _load(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
