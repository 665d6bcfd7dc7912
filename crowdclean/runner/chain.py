"""The steps of a team that marks a list: who sent what, and what came of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from crowdclean.core.answers import Submission
from crowdclean.core.states import ModelState, TaskState
from crowdclean.core.values import Scores
from crowdclean.core.votes import Mark
from crowdclean.storage import ArmModel, StoredStudy, TaskRecord, WorkerRecord
from crowdclean.tasks.mark.batches import Batch, combine_marks, find_undone


@dataclass(frozen=True)
class Step:
    """One batch of marks, with the model that is trained on all marks up to it.

    Attributes:
        model: That model.
        scores: Its scores by split and metric. They are empty until it is trained.
        worker: Who sent the batch. Nobody sent step 0, which is the uncleaned model.
        sent_at: When they sent it, in seconds.
        marks: The new mark of each feature. `Mark.KEEP` takes an earlier one back.
        undoes: The number of the step that it undoes, if it is an undo.
        is_undone: Whether a later step undoes it.
        is_excluded: Whether its worker is excluded, so that it counts for nothing.
    """

    model: ArmModel
    scores: Scores
    worker: WorkerRecord | None = None
    sent_at: float | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    undoes: int | None = None
    is_undone: bool = False
    is_excluded: bool = False

    @property
    def number(self) -> int:
        """Its place in the chain, which is its model's round."""
        return self.model.round


@dataclass(frozen=True)
class Chain:
    """All that a team has done.

    Attributes:
        start: Step 0, with the uncleaned model.
        steps: The later steps, oldest first.
        marks: The vetoes and endorsements in force, sorted by feature.
    """

    start: Step
    steps: list[Step]
    marks: dict[str, Mark]

    @property
    def in_use(self) -> list[Step]:
        """The steps that are not excluded, from step 0."""
        return [step for step in (self.start, *self.steps) if not step.is_excluded]

    @property
    def last(self) -> Step:
        """The newest step in use. Its model has the marks in force."""
        return self.in_use[-1]

    @property
    def latest_trained(self) -> Step | None:
        """The newest step whose model is trained, if any is."""
        return next((step for step in reversed(self.in_use) if step.scores), None)

    @property
    def is_up_to_date(self) -> bool:
        """Whether a model has been trained on the marks in force."""
        return bool(self.last.scores)


def read_chain(study: StoredStudy) -> Chain:
    """Return the team's steps as they stand now."""
    with study.read() as transaction:
        models = [model for model in transaction.models.find() if isinstance(model, ArmModel)]
        training_ids = {}
        for model in models:
            if model.state is ModelState.GROWN and model.training_id:
                training_ids[model.id] = model.training_id
        return assemble_chain(
            models,
            transaction.tasks.find(),
            {worker.id: worker for worker in transaction.workers.find()},
            {work.task_id: work for work in transaction.tasks.read_submissions()},
            transaction.models.trainings.read_scores(training_ids),
        )


def assemble_chain(
    models: Iterable[ArmModel],
    tasks: list[TaskRecord],
    workers: Mapping[int, WorkerRecord],
    submissions: Mapping[int, Submission],
    scores: Mapping[int, Scores],
) -> Chain:
    """Return the chain that a study's records make up.

    Args:
        models: The arm's models, in order of round.
        tasks: All tasks, oldest first.
        workers: All workers, by id.
        submissions: The answers of each task, by its id.
        scores: The scores of each trained model, by its id.
    """
    root, *later = models
    models_by_id = {model.id: model for model in later}
    batches = {task.id: Batch.read(submissions[task.id].answers) for task in tasks}
    in_use = {}
    for task in tasks:
        if task.state is TaskState.ACCEPTED:
            in_use[models_by_id[task.model_id].round] = batches[task.id]
    undone = find_undone(in_use)

    steps = []
    for task in tasks:
        model = models_by_id[task.model_id]
        step = Step(
            model=model,
            scores=scores.get(model.id, {}),
            worker=workers[task.worker_id],
            sent_at=task.submitted_at,
            marks=batches[task.id].marks,
            undoes=batches[task.id].undoes,
            is_undone=model.round in undone,
            is_excluded=model.round not in in_use,
        )
        steps.append(step)
    return Chain(Step(root, scores.get(root.id, {})), steps, combine_marks(in_use.values()))
