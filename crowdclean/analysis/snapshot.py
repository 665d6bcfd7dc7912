"""A study's results at one moment."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

import numpy as np

from crowdclean.core.errors import NotFoundError, suggest
from crowdclean.core.states import UNFINISHED, ModelState, TaskState
from crowdclean.core.values import UNCLEANED, Array
from crowdclean.core.votes import Vote
from crowdclean.models.scoring import encode_labels, list_metrics, score_documents
from crowdclean.rounds.job import ModelSummary
from crowdclean.storage import GOLD, ModelRecord, StoredStudy, TaskRecord


class Snapshot:
    """What changes is read in one transaction; the bulky parts, which do not, are read when first needed."""

    def __init__(self, study: StoredStudy) -> None:
        self.study = study
        self.settings = study.settings
        self.classes = study.classes
        self.reanalysis: str | None = (
            None  # What was changed, if the votes were replayed under other settings.
        )
        with study.read() as transaction:
            self.state, self.now = transaction.state, transaction.now
            self.models = {model.id: model for model in transaction.models.find()}
            self.tasks = transaction.tasks.find()
            self.workers = {each.id: each for each in transaction.workers.find()}
            grown = [model.id for model in self.models.values() if model.state is ModelState.GROWN]
            self.scores = {
                key: scores
                for key, scores in transaction.models.read_scores(grown).items()
                if scores
            }
            self.judgements = transaction.models.read_judgements(grown)
            self.labels = {
                split: transaction.documents.read_labels(split) for split in self.settings.splits
            }
            self.lists = transaction.documents.read_lists()
        self.truth = {
            split: encode_labels(list(labels.values()), self.classes)
            for split, labels in self.labels.items()
        }
        self.scored = [model for model in self.models.values() if model.id in self.scores]
        self.probabilities: dict[str, dict[int, Array]] = {}
        self.portraits: dict[int, ModelSummary] = {}
        self._matrices: dict[tuple[str, str], dict[tuple[str, int | str], Array]] = {}

    @property
    def tags(self) -> list[str]:
        """What must be said wherever these results appear."""
        return ["simulated"] * self.study.simulated + ["re-analysis"] * bool(self.reanalysis)

    @property
    def title(self) -> str:
        return f"{self.settings.name} ({', '.join(self.tags)})" if self.tags else self.settings.name

    @cached_property
    def votes(self) -> dict[int, list[Vote]]:
        """By task."""
        with self.study.read() as transaction:
            return transaction.tasks.read_votes()

    @cached_property
    def used_tasks(self) -> list[TaskRecord]:
        return [
            t
            for t in self.tasks
            if t.state is TaskState.ACCEPTED
            and self.models[t.model_id].state is not ModelState.DISCARDED
        ]

    def list_used_votes(self, arm: str) -> list[Vote]:
        return [
            vote
            for task in self.used_tasks
            if self.models[task.model_id].arm == arm
            for vote in self.votes[task.id]
        ]

    def list_metrics(self, split: str) -> list[str]:
        return list_metrics(self.truth[split], self.classes)

    @cached_property
    def uncleaned(self) -> ModelRecord | None:
        """A round-0 model, once one is grown. All arms' are the same."""
        return next((model for model in self.scored if model.arm != GOLD and not model.round), None)

    def find_model(self, name: str) -> ModelRecord:
        """A scored model by its name, a gold standard's name, or `uncleaned` for round 0."""
        known = {model.path: model for model in self.scored if model.arm == GOLD}
        known |= {UNCLEANED: self.uncleaned} if self.uncleaned else {}
        known |= {model.name: model for model in self.scored}
        if name not in known:
            raise NotFoundError(
                f"{self.study.name} has no grown model {name!r}. {suggest(name, known)}"
            )
        return known[name]

    def list_last_models(self, arm: str) -> list[ModelRecord]:
        """The arm's grown models that have no grown child."""
        parents = {model.parent_id for model in self.scored}
        return [model for model in self.scored if model.arm == arm and model.id not in parents]

    def is_finished(self, arm: str, round: int) -> bool:
        return all(
            model.state not in UNFINISHED
            for model in self.models.values()
            if model.arm == arm and model.round <= round
        )

    def read_probabilities(self, split: str) -> dict[int, Array]:
        if split not in self.probabilities:
            with self.study.read() as transaction:
                self.probabilities[split] = transaction.models.read_probabilities(
                    self.scores, split, len(self.classes)
                )
        return self.probabilities[split]

    def read_portraits(self, ids: Collection[int]) -> dict[int, ModelSummary]:
        if unread := set(ids) - self.portraits.keys():
            with self.study.read() as transaction:
                self.portraits |= transaction.models.read_portraits(unread)
        return self.portraits

    @cached_property
    def groups(self) -> dict[tuple[str, int | str], dict[int, list[ModelRecord]]]:
        """Scored models by (arm, round) or (GOLD, name), and then by the first-round path that they are on."""
        groups: dict[tuple[str, int | str], dict[int, list[ModelRecord]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for model in self.scored:
            groups[model.arm, model.path if model.arm == GOLD else model.round][
                model.steps[0] if model.round else 0
            ].append(model)
        return dict(groups)

    def score_paths(self, split: str, metric: str) -> dict[tuple[str, int | str], Array]:
        """For each of `groups`, a matrix of paths by documents whose mean is the metric."""
        if (split, metric) not in self._matrices:
            truth = self.truth[split]
            probabilities = self.read_probabilities(split)

            def average(models: list[ModelRecord]) -> Array:
                return np.asarray(
                    np.mean(
                        [
                            score_documents(metric, truth, probabilities[m.id], self.classes)
                            for m in models
                        ],
                        axis=0,
                    )
                )

            self._matrices[split, metric] = {
                key: np.array([average(each) for each in paths.values()])
                for key, paths in self.groups.items()
            }
        return self._matrices[split, metric]
