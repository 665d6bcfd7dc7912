"""The part of a snapshot that is about workers and their answers."""

import math
from collections.abc import Iterable
from functools import cached_property

from crowdclean.analysis.moment import Moment
from crowdclean.core.answers import Submission
from crowdclean.core.states import ModelState, TaskState
from crowdclean.core.votes import Vote
from crowdclean.storage import ArmModel, TaskRecord
from crowdclean.storage.trainings import Training
from crowdclean.tasks import get_task_kind


class _UntimedTask(TaskRecord):
    """A chat model's task, whose time says nothing about people, or a batch of a list's marks."""

    @property
    def duration_seconds(self) -> None:
        return None


class Work:
    """What a study's workers had done at one moment, and how much of it was in use.

    Attributes:
        moment: What was read of the study.
        study: The stored study.
        settings: Its settings or, in a re-analysis, the changed ones.
        models: The models of the arms, by id, in order of round and path.
        tasks: All tasks, oldest first.
        workers: All workers, by id.
        events: What the researcher had done, oldest first.
    """

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
        self.study = moment.study
        self.settings = moment.study.settings
        self.task_kind = get_task_kind(self.settings)
        self.state = moment.state
        self.now = moment.now
        self.models = {model.id: model for model in moment.models if isinstance(model, ArmModel)}
        self.tasks = moment.tasks
        if not self.is_timed:
            self.tasks = [_UntimedTask(**vars(task)) for task in moment.tasks]
        self.workers = {worker.id: worker for worker in moment.workers}
        self.events = moment.events

    @property
    def is_timed(self) -> bool:
        """Whether the tasks have durations. Those of model workers and of a list have none."""
        return self.study.chat is None and not self.settings.is_open_ended

    @property
    def is_dated(self) -> bool:
        """Whether its times are dates. In an export they only give durations."""
        return self.study.started_at > 0

    def sum_minutes(self, tasks: Iterable[TaskRecord]) -> float:
        """Return the time spent on those of these tasks that were sent, or NaN if not timed."""
        if not self.is_timed:
            return math.nan
        return sum(task.duration_seconds or 0 for task in tasks) / 60

    @cached_property
    def submissions(self) -> dict[int, Submission]:
        """All work that had been sent, used or not, by the id of its task."""
        with self.study.read() as transaction:
            stored = transaction.tasks.read_submissions()
        sent_ids = {task.id for task in self.tasks if task.is_submitted}
        return {work.task_id: work for work in stored if work.task_id in sent_ids}

    @cached_property
    def trainings(self) -> dict[int, list[Training]]:
        """The tasks that each model has been trained on, by its id. Later trainings may be here."""
        with self.study.read() as transaction:
            return transaction.models.trainings.find(self.models)

    @cached_property
    def used_tasks(self) -> list[TaskRecord]:
        """The accepted tasks of models that have not been discarded."""
        used = []
        for task in self.tasks:
            is_discarded = self.models[task.model_id].state is ModelState.DISCARDED
            if task.state is TaskState.ACCEPTED and not is_discarded:
                used.append(task)
        return used

    @cached_property
    def used_ids(self) -> set[int]:
        """The ids of `used_tasks`."""
        return {task.id for task in self.used_tasks}

    def list_used_tasks(self, arm: str) -> list[TaskRecord]:
        """Return the tasks that are in use in an arm."""
        return [task for task in self.used_tasks if self.models[task.model_id].arm == arm]

    def list_used_tasks_until(self, arm: str, last_round: int) -> list[TaskRecord]:
        """Return the tasks that are in use in an arm, up to and including a round."""
        tasks = self.list_used_tasks(arm)
        return [task for task in tasks if self.models[task.model_id].round <= last_round]

    def list_used_submissions(self, arm: str) -> list[Submission]:
        """Return the work that is in use in an arm."""
        return [self.submissions[task.id] for task in self.list_used_tasks(arm)]

    def list_votes(self, task: TaskRecord) -> list[Vote]:
        """Return the answers of a submitted task as votes on features. A trust task has none."""
        return self.task_kind.list_votes(self.submissions[task.id])

    def list_used_votes(self, arm: str) -> list[Vote]:
        """Return the votes on features that are in use in an arm."""
        votes = []
        for task in self.list_used_tasks(arm):
            votes += self.list_votes(task)
        return votes
