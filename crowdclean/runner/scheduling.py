"""Which model a worker should work on. Those who wait for one are served in the order they came."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from crowdclean.core.seeds import derive_seed
from crowdclean.core.states import StudyState, WaitReason
from crowdclean.runner.eligibility import Candidate
from crowdclean.storage import QueuePlace, StoredStudy, Transaction, UnfinishedModel, WorkerRecord

# A waiting page asks every few seconds. Someone who has not asked for this long keeps their place
# in the queue, but no slot is kept for them.
PRESENT_SECONDS = 30


def list_unfinished(study: StoredStudy, transaction: Transaction) -> list[UnfinishedModel]:
    """Return the models that need workers now, or whose children will. Early rounds come first."""
    n_rounds = {arm.name: len(arm.branches) for arm in study.settings.arm}
    unfinished = []
    for model in transaction.slots.list_unfinished():
        if model.is_collecting or model.round < n_rounds[model.arm]:
            unfinished.append(model)
    return unfinished


def is_in_queue(transaction: Transaction, worker: WorkerRecord) -> bool:
    """Return whether the worker is waiting for a slot, with their page still open."""
    return transaction.now - (worker.seen_waiting_at or -math.inf) <= PRESENT_SECONDS


def locate_in_queue(transaction: Transaction, worker: WorkerRecord) -> QueuePlace:
    """Return a worker's place in the queue. If they are not in it, that is behind everybody."""
    waiting_since = worker.waiting_since
    if waiting_since is None or worker.outcome:
        waiting_since = math.inf
    return QueuePlace(waiting_since, worker.number, seen_since=transaction.now - PRESENT_SECONDS)


class Prospects:
    """What a study has for one worker, at one moment.

    Args:
        study: The study.
        transaction: The moment.
        worker: The worker.
        is_new: Whether they are known to have had no task, which spares looking.

    Attributes:
        candidate: The worker with their past tasks.
    """

    def __init__(
        self,
        study: StoredStudy,
        transaction: Transaction,
        worker: WorkerRecord,
        *,
        is_new: bool = False,
    ) -> None:
        self._study = study
        self._transaction = transaction
        past = [] if is_new else transaction.slots.list_past_tasks([worker.id])[worker.id]
        self.candidate = Candidate(study, transaction, worker, past)
        has_tasks_left = len(past) < study.settings.crowd.tasks
        is_closed = transaction.state is StudyState.CLOSED
        self._may_work = has_tasks_left and not is_closed and not worker.exclusion

    def may_get_task(self) -> bool:
        """Return whether there is a task for the worker now, or may be one later."""
        return any(self._find_hopes())

    def choose_model(self) -> UnfinishedModel | None:
        """Return the model on which they should start now, or None if no slot is left for them."""
        if not self._may_work or self._transaction.state is not StudyState.RUNNING:
            return None
        free_slots = _FreeSlots(self._transaction)
        with self._transaction.slots.stream_open(self.candidate.worker.id) as models:
            model = free_slots.choose(self.candidate, models)
        if model is None:
            return None
        ahead = list(self._list_ahead())
        if not ahead:
            return model
        open_models = [model for model in self._models if model.has_free_slot]
        for candidate in ahead:
            free_slots.keep_one_for(candidate, open_models)
        return free_slots.choose(self.candidate, open_models)

    def explain_wait(self) -> WaitReason:
        """Return why a worker who may get a task later has none now."""
        if self._transaction.state is StudyState.PAUSED:
            return WaitReason.PAUSED
        hopes = list(self._find_hopes())
        if any(model.is_ready for model in hopes):
            return WaitReason.TRAINING
        if any(self.candidate.can_work_on(model) for model in hopes):
            return WaitReason.TAKEN
        if any(model.is_collecting for model in hopes):
            return WaitReason.NEEDS_OTHERS
        return WaitReason.FAILED

    @cached_property
    def _models(self) -> list[UnfinishedModel]:
        if not self._may_work:
            return []
        return list_unfinished(self._study, self._transaction)

    def _list_ahead(self) -> Iterator[Candidate]:
        place = locate_in_queue(self._transaction, self.candidate.worker)
        ahead = self._transaction.workers.list_ahead(place)
        if not ahead:
            return
        past = self._transaction.slots.list_past_tasks([worker.id for worker in ahead])
        for worker in ahead:
            if not worker.exclusion:
                yield Candidate(self._study, self._transaction, worker, past[worker.id])

    def _find_hopes(self) -> Iterator[UnfinishedModel]:
        """Yield the unfinished models that, or whose children, could still be this worker's."""
        for model in self._models:
            if self.candidate.can_work_below(model) or self.candidate.can_work_on(model):
                yield model


class _FreeSlots:
    """The free slots, less those that are kept for people further ahead in the queue."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._used_up: set[int] = set()  # The models whose free slots are all kept.
        self._n_kept_by_arm: Counter[str] = Counter()

    def choose(
        self, candidate: Candidate, models: Iterable[UnfinishedModel]
    ) -> UnfinishedModel | None:
        """Return the first model that suits the worker, in the arm that has had the least work.

        Between equal arms, the choice is by lot. A task that they have not done comes before one
        for which their earlier answers would stand.
        """
        settings = candidate.study.settings
        first_by_arm: dict[str, UnfinishedModel] = {}
        repeat = None
        for model in models:
            if model.arm in first_by_arm or model.id in self._used_up:
                continue
            if not candidate.can_work_on(model):
                continue
            if candidate.find_same_task(model):
                repeat = repeat or model
            else:
                first_by_arm[model.arm] = model
            if len(first_by_arm) == len(settings.arm):
                break
        if len(first_by_arm) < 2:
            return next(iter(first_by_arm.values()), repeat)

        n_taken = self._n_taken + self._n_kept_by_arm

        def rank(arm: str) -> tuple[int, int]:
            lot = derive_seed(settings.seed, candidate.worker.number, n_taken.total(), arm)
            return n_taken[arm], lot

        return first_by_arm[min(first_by_arm, key=rank)]

    def keep_one_for(self, candidate: Candidate, models: Iterable[UnfinishedModel]) -> None:
        """Set aside the slot that this worker would be given, if there is one."""
        model = self.choose(candidate, models)
        if model is None:
            return
        self._n_kept_by_arm[model.arm] += 1
        self._n_free[model.id] -= 1
        if not self._n_free[model.id]:
            self._used_up.add(model.id)

    @cached_property
    def _n_taken(self) -> Counter[str]:
        return Counter(self._transaction.slots.count_taken())

    @cached_property
    def _n_free(self) -> dict[int, int]:
        return self._transaction.slots.count_free_by_model()
