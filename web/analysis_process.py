"""A process of low priority that computes the dashboard's figures and charts."""

import importlib
import os
import signal
import threading
from concurrent.futures import BrokenExecutor
from functools import cache
from typing import Any

from crowdclean.core.garbage import collect_garbage_less_often
from crowdclean.core.processes import exit_with_parent, make_process_pool
from crowdclean.report.drawing import prepare_to_draw
from crowdclean.storage import Store

_open_store = cache(Store)


class AnalysisProcess:
    """Runs the functions of `report.dashboard` where they cannot slow down workers' pages.

    The process starts with the first call, or with `warm_up`. Functions are given by name, so that
    the web server itself never imports pandas or scikit-learn.

    Args:
        store: The database to analyse.
        separate: Whether to use a process at all. If not, functions run in the calling thread.
    """

    def __init__(self, store: Store, *, separate: bool) -> None:
        self.store = store
        self.separate = separate
        self._lock = threading.Lock()
        self._pool: Any = None

    def warm_up(self) -> None:
        """Let the process load its libraries in the background, because a call will come soon."""
        if self.separate:
            self._ensure_pool()

    def call(self, function: str, *arguments: Any) -> Any:
        """Return the result of `report.dashboard.<function>(store, *arguments)`.

        Raises:
            BrokenExecutor: The process died. The next call starts a new one.
        """
        if not self.separate:
            return _call(self.store, function, *arguments)
        pool = self._ensure_pool()
        try:
            return pool.submit(_call_with_url, self.store.url, function, *arguments).result()
        except BrokenExecutor:
            self._pool = None
            raise

    def _ensure_pool(self) -> Any:
        with self._lock:
            pool = self._pool
            if pool is None:
                pool = make_process_pool(_prepare_process)
                pool.submit(int)  # Any call starts the process.
                self._pool = pool
            return pool


def _prepare_process(parent_id: int) -> None:
    exit_with_parent(parent_id)
    # Ctrl+C reaches every process of a terminal, and would fail the page that is being made.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):  # Windows has no such call.
        os.nice(10)
    collect_garbage_less_often()
    prepare_to_draw()
    importlib.import_module("crowdclean.report.dashboard")


def _call_with_url(url: str, function: str, *arguments: Any) -> Any:
    """Run in the other process, which opens a store of its own because one cannot be pickled."""
    return _call(_open_store(url), function, *arguments)


def _call(store: Store, function: str, *arguments: Any) -> Any:
    from crowdclean.report import dashboard

    return getattr(dashboard, function)(store, *arguments)
