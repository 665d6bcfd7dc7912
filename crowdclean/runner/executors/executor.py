"""What every executor offers."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

from crowdclean.core.time_limit import TimeLimit

T = TypeVar("T")

CALLS_PER_PROCESS = 2  # One runs while the next waits, so that the process never idles.


class Executor(Protocol):
    """Something that runs pure functions of one large shared value and one small argument.

    The large value, such as a study's documents, is sent once with `share`. Each call to `submit`
    then sends only its own argument. Functions, values and results must be fit to pickle.
    """

    @property
    def capacity(self) -> int:
        """The number of calls on one value to have under way so that no process idles."""

    def share(self, value: Any) -> Any:
        """Return a handle for a large value, which then reaches each process only once."""

    def submit(
        self,
        function: Callable[[Any, Any], T],
        shared: Any,
        argument: Any,
        limit: TimeLimit | None = None,
    ) -> Future[T]:
        """Start `function(value, argument)`, where `shared` is the handle for `value`.

        An error that the function raises is kept in the future. So is a `TimeLimitError`, if the
        call runs for longer than `limit`; the time that it waits for its turn does not count.
        """

    def close(self) -> None:
        """Release the processes and the shared values, without waiting for unfinished calls."""
