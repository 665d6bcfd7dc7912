"""What every executor offers."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """How many calls to have under way so that no process idles."""

    def share(self, value: Any) -> Any:
        """A handle for a large value, which reaches each process once."""

    def submit(self, function: Callable[[Any, Any], T], shared: Any, argument: Any) -> Future[T]:
        """Call `function(value, argument)` with the value behind the handle."""

    def close(self) -> None: ...
