"""How far a study has come."""

from collections import Counter
from dataclasses import dataclass

from crowdclean.core.states import UNFINISHED, ModelState, StudyState, TaskState
from crowdclean.storage import ArmModel, StoredStudy


@dataclass(frozen=True)
class Progress:
    state: StudyState
    is_finished: bool  # No model needs workers or growing.
    n_workers: int
    n_accepted: int  # Tasks in use.
    n_leased: int
    n_slots: int  # In the whole design.
    n_grown: dict[tuple[str, int], int]  # By arm and round.
    n_waiting: int  # Models that are ready to be grown.
    failures: dict[str, str]  # Why each failed model failed.
    platform_notice: str | None

    @property
    def summary(self) -> str:
        state = "finished" if self.is_finished and self.state is StudyState.RUNNING else self.state
        tasks = f"{self.n_accepted} of {self.n_slots} tasks done, {self.n_leased} under way"
        return f"{state}: {tasks}, {self.n_workers} joined"


def measure_progress(study: StoredStudy) -> Progress:
    with study.read() as transaction:
        models, tasks = transaction.models.find(), transaction.tasks.find()
        standing = {model.id for model in models if model.state is not ModelState.DISCARDED}
        return Progress(
            state=transaction.state,
            is_finished=not any(model.state in UNFINISHED for model in models),
            n_workers=len(transaction.workers.find()),
            n_accepted=sum(
                task.state is TaskState.ACCEPTED and task.model_id in standing for task in tasks
            ),
            n_leased=sum(
                task.state is TaskState.LEASED and task.expires_at > transaction.now
                for task in tasks
            ),
            n_slots=study.settings.n_slots,
            n_grown=Counter(
                (model.arm, model.round)
                for model in models
                if isinstance(model, ArmModel) and model.state is ModelState.GROWN
            ),
            n_waiting=sum(model.state is ModelState.READY for model in models),
            failures={
                model.name: model.error or ""
                for model in models
                if model.state is ModelState.FAILED
            },
            platform_notice=transaction.read_listing().get("notice"),
        )
