"""A Dask cluster. Its scheduler runs a call again if the worker that had it dies."""

import pickle
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from crowdclean.core.errors import SettingsError
from crowdclean.runner.executors.executor import T


class _Shared(WorkerPlugin):
    """Unlike scattered data, a plugin also reaches workers that join later, and is never lost with one."""

    def __init__(self, value: Any) -> None:
        self.pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.pickled)


class ClusterExecutor:
    def __init__(self, scheduler: str) -> None:
        try:
            self._client: Any = Client(scheduler, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise SettingsError(
                f"The scheduler {scheduler} does not answer ({error}). Check --scheduler."
            ) from None
        self._pool = self._client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self._names: list[str] = []

    @property
    def capacity(self) -> int:
        return 2 * max(1, int(sum(self._client.nthreads().values())))

    def share(self, value: Any) -> str:
        self._names.append(name := f"crowdclean-{uuid.uuid4().hex}")
        self._client.register_plugin(_Shared(value), name=name)
        return name

    def submit(self, function: Callable[[Any, Any], T], shared: str, argument: Any) -> Future[T]:
        # Pickled, because Dask would look for its own tasks inside the argument's tuples and fields.
        future: Future[T] = self._pool.submit(_call, shared, pickle.dumps((function, argument)))
        return future

    def close(self) -> None:
        for name in self._names:
            self._client.unregister_worker_plugin(name)
        self._client.close()


def _call(shared: str, call: bytes) -> Any:
    function, argument = pickle.loads(call)
    return function(get_worker().plugins[shared].value, argument)  # type: ignore[attr-defined]
