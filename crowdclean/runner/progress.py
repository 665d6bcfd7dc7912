"""How far a study has come."""

from collections import Counter
from dataclasses import dataclass

from crowdclean.core.notes import write_count
from crowdclean.core.states import UNFINISHED, ModelState, StudyState, TaskState
from crowdclean.runner.holdups import explain_holdup
from crowdclean.runner.scheduling import is_in_queue
from crowdclean.runner.together.sentences import summarise_round
from crowdclean.runner.together.status import RoundStatus, read_status
from crowdclean.storage import ArmModel, ModelRecord, StoredStudy


@dataclass(frozen=True)
class Progress:
    """A study's counts at one moment.

    Attributes:
        state: Whether it is running, paused or closed.
        is_finished: Whether no model needs workers or training. A team's list never is.
        n_workers: The people who have joined.
        n_accepted: The tasks that are in use.
        n_leased: The tasks that are under way.
        n_slots: The tasks that the whole design needs.
        n_trained: The trained models, by arm and round.
        n_waiting: The models that wait to be trained.
        n_queued: The people who are waiting for a slot just now.
        holdup: Why the study cannot go on by itself, and what would move it. None if it is
            finished, or if people or trainers have work in hand.
        failures: Why each failed model failed, by its name.
        platform_notice: What the researcher should know about recruiting, if anything.
        round: How the rounds stand, if everyone works at once. `n_slots` is then only a guess.
        is_open_ended: Whether it is a team's list, which has no design to finish.
    """

    state: StudyState
    is_finished: bool
    n_workers: int
    n_accepted: int
    n_leased: int
    n_slots: int
    n_trained: dict[tuple[str, int], int]
    n_waiting: int
    n_queued: int
    holdup: str | None
    failures: dict[str, str]
    platform_notice: str | None
    round: RoundStatus | None = None
    is_open_ended: bool = False

    @property
    def summary(self) -> str:
        """The main counts in one line."""
        if self.is_open_ended:
            steps = write_count(self.n_accepted, "step")
            return f"{self.state}: {steps} in use, {self.n_workers} in the team"
        state = str(self.state)
        if self.is_finished and self.state is StudyState.RUNNING:
            state = "finished"
        if self.round:
            counts = f"{write_count(self.n_accepted, 'task')} done, {self.n_workers} joined"
            return f"{state}: {summarise_round(self.round)}; {counts}"
        tasks = f"{self.n_accepted} of {self.n_slots} tasks done, {self.n_leased} under way"
        return f"{state}: {tasks}, {self.n_workers} joined"


def measure_progress(study: StoredStudy) -> Progress:
    """Return how far the study has come."""
    with study.read() as transaction:
        models = transaction.models.find()
        tasks = transaction.tasks.find()
        workers = transaction.workers.find()
        holdup = explain_holdup(study, transaction, models, tasks, workers)
        listing = transaction.read_listing()
        status = read_status(study, transaction) if study.settings.crowd.together else None

    by_state: dict[ModelState, list[ModelRecord]] = {state: [] for state in ModelState}
    for model in models:
        by_state[model.state].append(model)
    n_trained: Counter[tuple[str, int]] = Counter()
    for model in by_state[ModelState.GROWN]:
        if isinstance(model, ArmModel):
            n_trained[model.arm, model.round] += 1

    discarded = {model.id for model in by_state[ModelState.DISCARDED]}
    n_accepted = n_leased = 0
    for task in tasks:
        if task.state is TaskState.ACCEPTED and task.model_id not in discarded:
            n_accepted += 1
        elif task.is_held(transaction.now):
            n_leased += 1

    has_work_left = any(by_state[state] for state in UNFINISHED)
    return Progress(
        state=transaction.state,
        is_finished=not has_work_left and not study.settings.is_open_ended,
        n_workers=len(workers),
        n_accepted=n_accepted,
        n_leased=n_leased,
        n_slots=study.settings.n_slots,
        n_trained=n_trained,
        n_waiting=len(by_state[ModelState.READY]),
        n_queued=sum(is_in_queue(transaction, worker) for worker in workers),
        holdup=holdup,
        failures={model.name: model.error or "" for model in by_state[ModelState.FAILED]},
        platform_notice=listing.get("notice"),
        round=status,
        is_open_ended=study.settings.is_open_ended,
    )
