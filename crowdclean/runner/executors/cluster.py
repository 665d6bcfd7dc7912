"""An executor that runs calls on a Dask cluster."""

import pickle
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property, partial
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from crowdclean.core.errors import SettingsError
from crowdclean.core.time_limit import TimeLimit
from crowdclean.runner.executors.executor import CALLS_PER_PROCESS, T


class _SharedValue(WorkerPlugin):
    """A value that every Dask worker holds.

    Unlike scattered data, a plugin reaches workers that join later, and is not lost when one dies.
    """

    def __init__(self, value: Any) -> None:
        self.pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.pickled)


class ClusterExecutor:
    """An `Executor` on a Dask cluster, whose scheduler repeats a call if its process dies.

    Args:
        scheduler: The scheduler's address, such as `tcp://10.0.0.5:8786`.

    Raises:
        SettingsError: The scheduler does not answer within ten seconds.
    """

    def __init__(self, scheduler: str) -> None:
        try:
            client: Any = Client(scheduler, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise SettingsError(
                f"The scheduler {scheduler} does not answer ({error}). Check --scheduler."
            ) from None
        self._client = client
        self._pool = client.get_executor(pure=False)
        self._plugin_names: list[str] = []

    @property
    def capacity(self) -> int:
        """The number of calls to have under way, which follows the cluster's present size."""
        n_threads = int(sum(self._client.nthreads().values()))
        return CALLS_PER_PROCESS * max(1, n_threads)

    def share(self, value: Any) -> str:
        """Send the value to every Dask worker, and return the name under which they hold it."""
        name = f"crowdclean-{uuid.uuid4().hex}"
        self._plugin_names.append(name)
        self._client.register_plugin(_SharedValue(value), name=name)
        return name

    def submit(
        self,
        function: Callable[[Any, Any], T],
        shared: str,
        argument: Any,
        limit: TimeLimit | None = None,
    ) -> Future[T]:
        """Start `function(value, argument)` on the cluster."""
        # Unless it is pickled, Dask looks for its own tasks in the argument's tuples and fields.
        pickled_call = pickle.dumps((function, argument, limit))
        future: Future[T] = self._pool.submit(_call, shared, pickled_call)
        return future

    def close(self) -> None:
        """Remove the shared values from the cluster and disconnect. The cluster keeps running."""
        for name in self._plugin_names:
            self._client.unregister_worker_plugin(name)
        self._client.close()


def _call(plugin_name: str, pickled_call: bytes) -> Any:
    function, argument, limit = pickle.loads(pickled_call)
    plugin = get_worker().plugins[plugin_name]
    assert isinstance(plugin, _SharedValue)
    call = partial(function, plugin.value, argument)
    return limit.call(call) if limit else call()
