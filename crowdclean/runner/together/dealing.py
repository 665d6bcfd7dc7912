"""Which model of the open round a worker joins. The people of one model are a team."""

from collections import defaultdict
from fractions import Fraction

from crowdclean.core.seeds import derive_seed
from crowdclean.core.states import StudyState, WaitReason
from crowdclean.runner.scheduling import PRESENT_SECONDS, is_in_queue
from crowdclean.runner.together.status import find_round
from crowdclean.storage import StoredStudy, Transaction, UnfinishedModel, WorkerRecord
from crowdclean.storage.slots import Seat


class RoundProspects:
    """What a study whose people work together has for one worker, at one moment.

    Args:
        study: The study.
        transaction: The moment.
        worker: The worker.

    Attributes:
        round: The study's current round.
        seats: The tasks that the worker has had, oldest first.
    """

    def __init__(self, study: StoredStudy, transaction: Transaction, worker: WorkerRecord) -> None:
        self._study = study
        self._transaction = transaction
        self._worker = worker
        self.round = find_round(study, transaction)
        self.seats = transaction.slots.list_seats(worker.id)

    def may_get_task(self) -> bool:
        """Return whether a round is left in which the worker has had no task."""
        if self._worker.exclusion or self._transaction.state is StudyState.CLOSED:
            return False
        next_number = self.round.number + self._has_had_task
        return next_number <= self._study.settings.n_rounds

    def choose_model(self) -> UnfinishedModel | None:
        """Return the model on the worker's path that has the smallest team, if they are due a task.

        Between equal teams, the choice is by lot.
        """
        is_running = self._transaction.state is StudyState.RUNNING
        if not is_running or self._has_had_task or not self.may_get_task():
            return None
        models = self._list_below(self.seats[-1]) if self.seats else self.round.models
        if len(models) < 2:
            return next(iter(models), None)
        sizes = self._measure_teams()

        def rank(model: UnfinishedModel) -> tuple[Fraction, int]:
            lot = derive_seed(self._study.settings.seed, self._worker.number, model.arm, model.path)
            return sizes[model.id], lot

        return min(models, key=rank)

    def explain_wait(self) -> WaitReason:
        """Return why a worker who may get a task later has none now."""
        if self._transaction.state is StudyState.PAUSED:
            return WaitReason.PAUSED
        if self._has_had_task:
            return WaitReason.SENT
        if self.round.is_open:  # Their team's model has nothing to ask.
            return WaitReason.NEEDS_OTHERS
        if self.round.has_failed:
            return WaitReason.FAILED
        return WaitReason.TRAINING

    @property
    def _has_had_task(self) -> bool:
        return any(seat.round == self.round.number for seat in self.seats)

    def _list_below(self, seat: Seat) -> list[UnfinishedModel]:
        """Return the open models that descend from the model of an earlier task."""
        of_arm = [model for model in self.round.models if model.arm == seat.arm]
        return [model for model in of_arm if model.path.startswith(f"{seat.path}.")]

    def _measure_teams(self) -> dict[int, Fraction]:
        """Return the size of each open model's team, by its id.

        People who are here but have not asked for this round's task yet are shared out over the
        models that they can get. So a newcomer fills the gap that a leaver has left.
        """
        latest = {seat.worker_id: seat for seat in self._transaction.slots.list_seats()}
        sizes: dict[int, Fraction] = defaultdict(Fraction)
        for worker in self._transaction.workers.find():
            seat = latest.get(worker.id)
            if seat is None or worker.exclusion:
                continue
            if seat.round == self.round.number:
                sizes[seat.model_id] += 1
            elif self._is_expected(worker, seat):
                models = self._list_below(seat)
                for model in models:
                    sizes[model.id] += Fraction(1, len(models))
        return sizes

    def _is_expected(self, worker: WorkerRecord, seat: Seat) -> bool:
        if is_in_queue(self._transaction, worker):
            return True
        if seat.submitted_at is None:
            return False
        return self._transaction.now - seat.submitted_at <= PRESENT_SECONDS
