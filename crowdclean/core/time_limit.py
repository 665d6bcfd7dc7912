"""Giving up on training that does not end."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import TypeVar

from crowdclean.core.errors import ModelError

logger = logging.getLogger(__name__)

T = TypeVar("T")

_NOTICE_MINUTES = 2


class TimeLimitError(ModelError):
    """Training took longer than the study allows."""


@dataclass(frozen=True)
class TimeLimit:
    """How long one model may take.

    Attributes:
        minutes: The study's `training_minutes`.
        subject: What messages call the model, such as "the model crowd/1 of demo".
    """

    minutes: float
    subject: str

    def wait_for(self, future: Future[T]) -> T:
        """Return the result of a call that has just begun. If it is slow, log the limit.

        Raises:
            TimeLimitError: The time is up. The call is left running.
        """
        quiet_minutes = min(self.minutes, _NOTICE_MINUTES)
        wait([future], 60 * quiet_minutes)
        if not future.done() and quiet_minutes < self.minutes:
            notice = "Still training %s after %g minutes. The limit is training_minutes = %g."
            logger.warning(notice, self.subject, quiet_minutes, self.minutes)
            wait([future], 60 * (self.minutes - quiet_minutes))
        if not future.done():
            raise TimeLimitError(
                f"Training {self.subject} did not end within training_minutes = {self.minutes:g}. "
                "If it rightly takes longer, raise that at the top of the study file, and restart "
                "any server."
            )
        return future.result()

    def call(self, function: Callable[[], T]) -> T:
        """Return what the function returns, for a caller that has no process to stop.

        Python cannot stop a thread, so one that overruns is left behind until the process ends.

        Raises:
            TimeLimitError: The time is up.
        """
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(function())
            except BaseException as error:  # The caller must hear of even a `sys.exit`.
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return self.wait_for(future)
