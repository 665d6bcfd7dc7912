"""A process of low priority for the dashboard's sums and charts. It starts with the first page."""

import os
import threading
from concurrent.futures import BrokenExecutor
from functools import cache
from typing import Any

from crowdclean.core.processes import exit_with_parent
from crowdclean.storage import Store


class AnalysisProcess:
    def __init__(self, store: Store, *, separate: bool) -> None:
        self.store, self.separate = store, separate
        self._lock, self._pool = threading.Lock(), None

    def call(self, function: str, *arguments: Any) -> Any:
        """The result of this function of `report.dashboard`, which gets the store as its first argument."""
        if not self.separate:
            return _call(self.store, function, *arguments)
        import loky

        with self._lock:
            pool = self._pool = self._pool or loky.ProcessPoolExecutor(1, initializer=_start)
        try:
            return pool.submit(_call, self.store.url, function, *arguments).result()
        except BrokenExecutor:
            self._pool = None
            raise


def _start() -> None:
    exit_with_parent()
    if hasattr(os, "nice"):
        os.nice(10)


def _call(store: Store | str, function: str, *arguments: Any) -> Any:
    from crowdclean.report import dashboard

    return getattr(dashboard, function)(
        _open(store) if isinstance(store, str) else store, *arguments
    )


_open = cache(Store)
