"""Handing waiting models to an executor, and saving what comes back."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

from crowdclean.core.errors import CrowdcleanError
from crowdclean.rounds.job import JobResult
from crowdclean.rounds.run import run_job
from crowdclean.runner.executors import Executor
from crowdclean.runner.jobs import Claim, claim_jobs, save_failure, save_result
from crowdclean.runner.start import restore_study
from crowdclean.storage import StoredStudy
from crowdclean.study.prepared import PreparedStudy

logger = logging.getLogger(__name__)

_MOST_CRASHES = 3  # A model during whose growing this many processes died is probably their cause.


class Trainer:
    """It keeps nothing that matters: after a crash, a new one finds the same models waiting."""

    def __init__(self, executor: Executor, on_trained: Callable[[], object] = lambda: None) -> None:
        self.executor, self.on_trained = executor, on_trained
        self._shared: dict[StoredStudy, object] = {}
        self._running: dict[Future[JobResult], tuple[StoredStudy, Claim]] = {}
        self._crashes: Counter[tuple[StoredStudy, int]] = Counter()

    def adopt(self, study: StoredStudy, prepared: PreparedStudy) -> None:
        """Use data that is already read, instead of reading it from the database."""
        self._shared[study] = self.executor.share(prepared)

    def drain(self, study: StoredStudy) -> None:
        """Grow all of a study's waiting models."""
        while self.step([study], wait_seconds=1):
            pass

    def step(self, studies: Iterable[StoredStudy], *, wait_seconds: float) -> bool:
        """Start what there is room for and save what finishes in time. False if there was nothing to do."""
        for study in studies:
            held = [claim.model.id for owner, claim in self._running.values() if owner == study]
            for claim in claim_jobs(study, self.executor.capacity - len(self._running), held):
                self._running[self._start(study, claim)] = study, claim
        if not self._running:
            return False
        for future in wait(self._running, wait_seconds, FIRST_COMPLETED).done:
            self._finish(future, *self._running.pop(future))
        return True

    def _start(self, study: StoredStudy, claim: Claim) -> Future[JobResult]:
        try:
            if study not in self._shared:
                self.adopt(study, PreparedStudy(restore_study(study)).warm_up())
            return self.executor.submit(run_job, self._shared[study], claim.job)
        except Exception as error:  # One study's trouble must not stop the others.
            failed: Future[JobResult] = Future()
            failed.set_exception(error)
            return failed

    def _finish(self, future: Future[JobResult], study: StoredStudy, claim: Claim) -> None:
        error = future.exception()
        if error is None:
            save_result(study, claim, future.result())
            self.on_trained()
            return
        self._crashes[study, claim.model.id] += 1
        if (
            isinstance(error, BrokenExecutor)
            and self._crashes[study, claim.model.id] % _MOST_CRASHES
        ):
            save_failure(study, claim, None)
            return
        message = (
            str(error) if isinstance(error, CrowdcleanError) else f"{type(error).__name__}: {error}"
        )
        logger.warning(
            "%s: the model %s failed to train. %s", study.name, claim.model.name, message
        )
        save_failure(study, claim, message[:2000])
