"""An executor that runs calls in processes on this machine."""

import pickle
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import loky

from crowdclean.core.time_limit import TimeLimit
from crowdclean.runner.executors.executor import CALLS_PER_PROCESS, T
from crowdclean.runner.executors.process import Process, SharedValue


class LocalExecutor:
    """An `Executor` with local processes.

    If a process dies, its call fails with `BrokenExecutor`. If the call overruns its limit, the
    process is killed. Either way no other call is affected, and a new process takes its place.

    Args:
        n_processes: The number of calls that run at once. None means one for each core. A shared
            value that has no call running gets one more process, so no study waits for another.
    """

    def __init__(self, n_processes: int | None) -> None:
        self.n_processes: int = n_processes or loky.cpu_count()
        self.capacity = CALLS_PER_PROCESS * self.n_processes
        # They start now, and load libraries while the caller reads data.
        self._processes = [Process() for _ in range(self.n_processes)]
        self._idle = list(self._processes)
        self._queues: dict[int, ThreadPoolExecutor] = {}
        self._n_running: Counter[int] = Counter()
        self._turns = threading.Condition()
        self._is_closed = False

    def share(self, value: Any) -> SharedValue:
        """Return the value pickled, with a queue of its own for calls. No file is written."""
        shared = SharedValue(len(self._queues), pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        self._queues[shared.key] = ThreadPoolExecutor(self.n_processes)
        return shared

    def submit(
        self,
        function: Callable[[Any, Any], T],
        shared: SharedValue,
        argument: Any,
        limit: TimeLimit | None = None,
    ) -> Future[T]:
        """Start `function(value, argument)` in one of the processes."""

        def call() -> T:
            with self._borrow_process(shared.key) as process:
                return process.call(function, shared, argument, limit)

        return self._queues[shared.key].submit(call)

    def close(self) -> None:
        """Kill the processes, and drop the calls that wait."""
        with self._turns:
            self._is_closed = True
        for queue in self._queues.values():
            queue.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.close()

    @contextmanager
    def _borrow_process(self, key: int) -> Iterator[Process]:
        with self._turns:
            self._turns.wait_for(lambda: self._has_turn(key))
            if self._is_closed:
                raise CancelledError
            if not self._idle:
                self._processes.append(Process())
                self._idle.append(self._processes[-1])
            process = self._idle.pop()
            self._n_running[key] += 1
        try:
            yield process
        finally:
            with self._turns:
                self._idle.append(process)
                self._n_running[key] -= 1
                self._turns.notify_all()

    def _has_turn(self, key: int) -> bool:
        return self._n_running.total() < self.n_processes or self._n_running[key] == 0
