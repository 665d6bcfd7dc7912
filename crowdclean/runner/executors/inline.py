"""An executor that makes each call at once, in this process."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from crowdclean.core.time_limit import TimeLimit
from crowdclean.runner.executors.executor import T


class InlineExecutor:
    """An `Executor` with no processes to start and nothing to pickle."""

    capacity = 1

    def share(self, value: Any) -> Any:
        """Return the value, which is its own handle."""
        return value

    def submit(
        self,
        function: Callable[[Any, Any], T],
        shared: Any,
        argument: Any,
        limit: TimeLimit | None = None,
    ) -> Future[T]:
        """Call `function(shared, argument)` now, and return a future that is already done."""
        future: Future[T] = Future()
        call = partial(function, shared, argument)
        try:
            future.set_result(limit.call(call) if limit else call())
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        """Do nothing, since nothing is held."""
