"""Handing waiting models to an executor, and saving what comes back."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

from crowdclean.core.errors import CrowdcleanError
from crowdclean.core.time_limit import TimeLimit
from crowdclean.models.own_imports import describe_error
from crowdclean.rounds.job import JobResult
from crowdclean.rounds.run import run_job
from crowdclean.runner.executors import Executor
from crowdclean.runner.jobs import Claim, claim_jobs, give_up_claim, save_failure, save_result
from crowdclean.runner.resuming import hold_code
from crowdclean.runner.start import restore_study
from crowdclean.storage import StoredStudy
from crowdclean.study.prepared import PreparedStudy

logger = logging.getLogger(__name__)

# If this many processes die while they train one model, that model is probably the cause.
_MOST_CRASHES = 3


class Trainer:
    """Trains the models that wait in the queue.

    It keeps nothing that matters: after a crash, a new trainer finds the same models waiting.
    Each study has its own share of the executor, so a model that hangs holds up no other study.

    Args:
        executor: Where the jobs run.
        on_trained: Called each time that a job has given its result.
    """

    def __init__(self, executor: Executor, on_trained: Callable[[], object] = lambda: None) -> None:
        self.executor = executor
        self.on_trained = on_trained
        self._shared: dict[StoredStudy, object] = {}
        self._running: dict[Future[JobResult], tuple[StoredStudy, Claim]] = {}
        self._crashes: Counter[tuple[StoredStudy, int]] = Counter()

    def adopt(self, study: StoredStudy, prepared: PreparedStudy) -> None:
        """Use a study that is already prepared, instead of reading its data from the database."""
        self._shared[study] = self.executor.share(prepared.with_settings(study.settings))

    def drain(self, study: StoredStudy) -> None:
        """Train a study's waiting models until none is left."""
        while self.step([study], wait_seconds=1):
            pass

    def step(self, studies: Iterable[StoredStudy], *, wait_seconds: float) -> bool:
        """Start the jobs that there is room for, and save those that finish in time.

        Returns:
            False if there was nothing to do.
        """
        for study in studies:
            self._start_jobs(study)
        if not self._running:
            return False
        for future in wait(self._running, wait_seconds, FIRST_COMPLETED).done:
            study, claim = self._running.pop(future)
            self._finish(future, study, claim)
        return True

    def _start_jobs(self, study: StoredStudy) -> None:
        held = [claim.model.id for owner, claim in self._running.values() if owner == study]
        n_free = self.executor.capacity - len(held)
        for claim in claim_jobs(study, n_free, held):
            self._running[self._start(study, claim)] = study, claim

    def _start(self, study: StoredStudy, claim: Claim) -> Future[JobResult]:
        if study.settings.recorded.labelling:  # Its models are only pages, with nothing to train.
            done: Future[JobResult] = Future()
            done.set_result(JobResult())
            return done
        try:
            if study not in self._shared:
                self.adopt(study, PreparedStudy(restore_study(hold_code(study))).warm_up())
            limit = TimeLimit(
                study.settings.training_minutes, f"{claim.model.name} of {study.name}"
            )
            return self.executor.submit(run_job, self._shared[study], claim.job, limit)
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
        if isinstance(error, BrokenExecutor):
            self._crashes[study, claim.model.id] += 1
            if self._crashes[study, claim.model.id] < _MOST_CRASHES:
                give_up_claim(study, claim)
                return
        # If the researcher has the model tried again, it gets a fresh set of tries.
        del self._crashes[study, claim.model.id]

        message = str(error)
        if not isinstance(error, CrowdcleanError) or not message:
            message = describe_error(error)
        name = claim.model.name
        logger.warning("%s: the model %s failed to train. %s", study.name, name, message)
        save_failure(study, claim, message[:2000])
