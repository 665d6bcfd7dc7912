"""Handing waiting models to an executor, and saving what comes back."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

from crowdclean.errors import CrowdcleanError
from crowdclean.executors import Executor
from crowdclean.growing import Workbench, grow
from crowdclean.records import Growth
from crowdclean.runner.jobs import Claim, claim_jobs, save_failure, save_growth
from crowdclean.runner.start import restore_study
from crowdclean.storage import StoredStudy

logger = logging.getLogger(__name__)

_MOST_CRASHES = 3  # A model during whose growing this many processes died is probably their cause.


class Trainer:
    """It keeps nothing that matters: after a crash, a new one finds the same models waiting."""

    def __init__(self, executor: Executor, on_grown: Callable[[], object] = lambda: None) -> None:
        self.executor, self.on_grown = executor, on_grown
        self._shared: dict[StoredStudy, object] = {}
        self._running: dict[Future[Growth], tuple[StoredStudy, Claim]] = {}
        self._crashes: Counter[tuple[StoredStudy, int]] = Counter()

    def adopt(self, study: StoredStudy, bench: Workbench) -> None:
        """Use data that is already read, instead of reading it from the database."""
        self._shared[study] = self.executor.share(bench)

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

    def _start(self, study: StoredStudy, claim: Claim) -> Future[Growth]:
        try:
            if study not in self._shared:
                self.adopt(study, Workbench(restore_study(study)).prepare())
            return self.executor.submit(grow, self._shared[study], claim.job)
        except Exception as error:  # One study's trouble must not stop the others.
            failed: Future[Growth] = Future()
            failed.set_exception(error)
            return failed

    def _finish(self, future: Future[Growth], study: StoredStudy, claim: Claim) -> None:
        error = future.exception()
        if error is None:
            save_growth(study, claim, future.result())
            self.on_grown()
            return
        self._crashes[study, claim.model.id] += 1
        if isinstance(error, BrokenExecutor) and self._crashes[study, claim.model.id] % _MOST_CRASHES:
            save_failure(study, claim, None)
            return
        message = str(error) if isinstance(error, CrowdcleanError) else f"{type(error).__name__}: {error}"
        logger.warning("%s: the model %s failed to train. %s", study.name, claim.model.name, message)
        save_failure(study, claim, message[:2000])
