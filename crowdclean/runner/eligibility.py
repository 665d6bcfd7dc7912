"""Which models a worker may work on, given the tasks that they have had."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from crowdclean.settings.staffing import keeps_to_one_arm
from crowdclean.storage import PastTask, StoredStudy, Transaction, UnfinishedModel, WorkerRecord
from crowdclean.tasks.content import TaskContent


@dataclass(frozen=True)
class Candidate:
    """A worker who wants a task.

    Attributes:
        study: The study.
        transaction: The transaction in which they are considered.
        worker: The worker.
        past: The tasks that they have had.
    """

    study: StoredStudy
    transaction: Transaction
    worker: WorkerRecord
    past: Sequence[PastTask]

    def can_work_on(self, model: UnfinishedModel) -> bool:
        """Return whether one of the model's slots could be theirs.

        Nobody is shown the same task twice. Where one person may build on their own work, their
        answers to the first can stand for the second, so that an expert alone can go on.
        """
        if not model.is_collecting or self._is_barred(model):
            return False
        same_task = self.find_same_task(model)
        if same_task is None:
            return True
        is_new_model = all(task.model_id != model.id for task in self.past)
        return self._may_build_on_own(model) and is_new_model and same_task.is_accepted

    def can_work_below(self, model: UnfinishedModel) -> bool:
        """Return whether the model will have children, on which they may be able to work."""
        n_rounds = len(self.study.settings.get_arm(model.arm).branches)
        return model.round < n_rounds and not self._is_barred(model)

    def find_same_task(self, model: UnfinishedModel) -> PastTask | None:
        """Return their earlier task that showed what this model's task shows, if there is one."""
        if not self.past:
            return None
        return self._past_by_digest.get(self._get_digest(model.id, model.arm))

    def _may_build_on_own(self, model: UnfinishedModel) -> bool:
        settings = self.study.settings
        return settings.crowd.same_path and settings.get_arm(model.arm).pools_answers

    def _is_barred(self, model: UnfinishedModel) -> bool:
        """Return whether an earlier task bars them from the model and from all below it."""
        if self.past and self.past[0].arm != model.arm:
            settings = self.study.settings
            if keeps_to_one_arm(settings.arm, settings.crowd):
                return True
        own_paths = self._paths_by_arm.get(model.arm)
        if not own_paths or self._may_build_on_own(model):
            return False
        if not self.study.settings.get_arm(model.arm).pools_answers:
            return True
        is_own_or_below = not own_paths.isdisjoint(_trace_path(model.path))
        return is_own_or_below or any(model.path in _trace_path(path) for path in own_paths)

    @cached_property
    def _paths_by_arm(self) -> dict[str, set[str]]:
        paths: dict[str, set[str]] = defaultdict(set)
        for task in self.past:
            paths[task.arm].add(task.path)
        return paths

    @cached_property
    def _past_by_digest(self) -> dict[bytes, PastTask]:
        return {self._get_digest(task.model_id, task.arm): task for task in self.past}

    @cached_property
    def _digests(self) -> dict[int, bytes]:
        return _get_known_digests(self.study)

    def _get_digest(self, model_id: int, arm_name: str) -> bytes:
        if model_id not in self._digests:
            arm = self.study.settings.get_arm(arm_name)
            content = self.transaction.models.read_content(model_id, TaskContent)
            manner = (arm.show, arm.can_endorse, arm.compare, sorted(arm.hidden))
            self._digests[model_id] = _digest(content, *manner)
        return self._digests[model_id]


@lru_cache(maxsize=64)
def _get_known_digests(study: StoredStudy) -> dict[int, bytes]:
    """A model's content never changes, so it is read only once."""
    return {}


def _digest(content: TaskContent, *manner: object) -> bytes:
    """Leave out order and weights, in which two tasks can differ and still ask the same."""
    shown = []
    for explanation in content.explanations:
        shown.append((explanation.document_id, str(explanation.label), sorted(explanation.weights)))
    return hashlib.sha256(json.dumps([sorted(shown), manner]).encode()).digest()


@lru_cache(maxsize=4096)
def _trace_path(path: str) -> tuple[str, ...]:
    """Return the paths down to a model: "1", "1.10" and "1.10.2" for the last of those."""
    return tuple(accumulate(path.split("."), lambda above, step: f"{above}.{step}"))
