"""Calls made at once, in this process."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from crowdclean.runner.executors.executor import T


class InlineExecutor:
    capacity = 1

    def share(self, value: Any) -> Any:
        return value

    def submit(self, function: Callable[[Any, Any], T], shared: Any, argument: Any) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(function(shared, argument))
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        pass
