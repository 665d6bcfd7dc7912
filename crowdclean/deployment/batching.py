"""Working off, in one go, the requests that came in while the last ones were being answered."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

JobT = TypeVar("JobT")
ResultT = TypeVar("ResultT")


class Batcher(Generic[JobT, ResultT]):
    """Lets many threads share each call of a function, such as a model's or a commit.

    No job waits for company: a lone one is done at once, in its own thread.

    Args:
        work: Returns a result for each of several jobs. Its calls never overlap, and it must
            change nothing if it raises.
    """

    def __init__(self, work: Callable[[list[JobT]], list[ResultT]]) -> None:
        self._work = work
        self._waiting: deque[tuple[JobT, Future[ResultT]]] = deque()
        self._turn = threading.Lock()
        self._thread = ThreadPoolExecutor(1)

    def run(self, job: JobT) -> ResultT:
        """Return the job's result, or raise its error. Another job's error does not touch it."""
        future: Future[ResultT] = Future()
        self._waiting.append((job, future))
        if self._turn.locked():
            self._thread.submit(self._work_off_waiting)
        else:
            self._work_off_waiting()
        return future.result()

    def _work_off_waiting(self) -> None:
        with self._turn:
            batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
            if batch:
                self._work_off(batch)

    def _work_off(self, batch: list[tuple[JobT, Future[ResultT]]]) -> None:
        try:
            results = self._work([job for job, _ in batch])
        except BaseException as error:  # Whatever it is, a thread is waiting to hear of it.
            if len(batch) == 1:
                batch[0][1].set_exception(error)
                return
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)
            return
        for entry in batch:  # Alone, each job shows whether it was the one at fault.
            self._work_off([entry])
