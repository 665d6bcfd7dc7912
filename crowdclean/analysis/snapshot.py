"""A study's results at one moment."""

from collections.abc import Collection
from functools import cached_property
from typing import TypeAlias

import numpy as np

from crowdclean.analysis.affected import find_affected
from crowdclean.analysis.moment import Moment
from crowdclean.analysis.work import Work
from crowdclean.core.errors import NotFoundError, suggest
from crowdclean.core.states import UNFINISHED, ModelState
from crowdclean.core.values import ORIGINAL, UNCLEANED, Array
from crowdclean.modalities import get_modality
from crowdclean.models.baselines import ThresholdReset
from crowdclean.models.scoring import encode_labels, list_metrics, score_documents
from crowdclean.rounds.job import JobResult
from crowdclean.rounds.summary import ModelSummary
from crowdclean.runner.chain import Chain, assemble_chain
from crowdclean.settings.arm_models import list_arm_names, name_resets, select_model, split_by_model
from crowdclean.storage import ArmModel, BaselineModel, GoldModel, StoredStudy

# The scored models of one arm and round, by the number of the first-round path that they are on.
ModelsByPath: TypeAlias = dict[int, list[ArmModel]]


class Snapshot(Work):
    """What analysis reads of a study. The bulky parts are read when they are first needed.

    Args:
        study: The stored study.
        moment: The moment to show. The default is now.

    Attributes:
        reanalysis: What was changed, if the votes were replayed under other settings.
        gold_models: The models of the gold standards, by name.
        scored_baselines: The baselines that are stored as models, once they have scores.
        scores: The scores of each model that has some, by its id.
        decisions: The decisions of each trained model, by its id.
        labels: For each held-out split, each document's true class by its id.
        truth: The same as positions in `classes`.
        lists: The lines of the study's word lists.
    """

    def __init__(self, study: StoredStudy, moment: Moment | None = None) -> None:
        super().__init__(moment or Moment.read(study))
        self.classes = study.classes
        self.modality = get_modality(study.settings, study.definitions)
        self.reanalysis: str | None = None
        self._is_replay = False
        self._training_ids: dict[int, int] = {}
        for model in self.moment.models:
            if model.state is ModelState.GROWN and model.training_id:
                self._training_ids[model.id] = model.training_id
        with study.read() as transaction:
            scores = transaction.models.trainings.read_scores(self._training_ids)
            self.decisions = transaction.models.trainings.read_decisions(self._training_ids)
            self.lists = transaction.documents.read_lists()
            self._training_sizes = transaction.documents.count_training_labels()
            self.labels: dict[str, dict[str, str]] = {}
            for split in self.settings.splits:
                self.labels[split] = transaction.documents.read_labels(split)

        self.scores = {model_id: found for model_id, found in scores.items() if found}
        self.gold_models: dict[str, GoldModel] = {}
        self.scored_baselines: list[BaselineModel] = []
        for model in self.moment.models:
            if isinstance(model, GoldModel):
                self.gold_models[model.gold] = model
            elif isinstance(model, BaselineModel) and model.id in self.scores:
                self.scored_baselines.append(model)
        self.truth: dict[str, Array] = {}
        for split, labels in self.labels.items():
            self.truth[split] = encode_labels(list(labels.values()), self.classes)
        self._probabilities: dict[str, dict[int, Array]] = {}
        self._summaries: dict[int, ModelSummary] = {}
        self._resets: dict[tuple[int, str], ThresholdReset] = {}
        self._path_scores: dict[tuple[str, str], dict[tuple[str, int], Array]] = {}

    @property
    def tags(self) -> list[str]:
        """What must be said wherever these results appear."""
        tags = []
        if self.study.crowd_tag:
            tags.append(self.study.crowd_tag)
        if self.reanalysis:
            tags.append("re-analysis")
        return tags

    @property
    def title(self) -> str:
        """The study's name with its tags."""
        if not self.tags:
            return self.settings.name
        return f"{self.settings.name} ({', '.join(self.tags)})"

    # Models

    @cached_property
    def scored(self) -> list[ArmModel]:
        """The arms' models that have scores."""
        return [model for model in self.models.values() if model.id in self.scores]

    @cached_property
    def scored_gold(self) -> dict[str, GoldModel]:
        """The gold standards' models that have scores, by name."""
        return {name: model for name, model in self.gold_models.items() if model.id in self.scores}

    @property
    def all_scored(self) -> list[ArmModel | GoldModel]:
        """The gold standards that have scores, and then the arms' scored models round by round."""
        return [*self.scored_gold.values(), *self.scored]

    @property
    def featured(self) -> list[ArmModel | GoldModel]:
        """The scored models that are shown in full. Of a list's steps, the first and the latest."""
        if not self.settings.is_open_ended:
            return self.all_scored
        return [*self.scored_gold.values(), *self.scored[:1], *self.scored[1:][-1:]]

    @property
    def chain(self) -> Chain:
        """The steps of a team that marks a list."""
        models = self.models.values()
        return assemble_chain(models, self.tasks, self.workers, self.submissions, self.scores)

    @cached_property
    def uncleaned(self) -> ArmModel | None:
        """The main model of round 0, once it is trained. `find_uncleaned` gives an arm's."""
        return self.find_uncleaned(split_by_model(self.settings)[0].arm[0].name)

    @property
    def original(self) -> BaselineModel | None:
        """The researcher's own fitted model, if the study has one, once it is scored."""
        return next((model for model in self.scored_baselines if model.baseline == ORIGINAL), None)

    def find_uncleaned(self, arm: str) -> ArmModel | None:
        """Return the round 0 of an arm's model, once any arm with that model has trained it."""
        arms = list_arm_names(select_model(self.settings, arm))
        roots = (model for model in self.scored if model.round == 0)
        return next((root for root in roots if root.arm in arms), None)

    @cached_property
    def rounds(self) -> dict[tuple[str, int], ModelsByPath]:
        """The scored models by arm and round. The root counts as being on path 0."""
        rounds: dict[tuple[str, int], ModelsByPath] = {}
        for model in self.scored:
            by_path = rounds.setdefault((model.arm, model.round), {})
            first_step = model.steps[0] if model.steps else 0
            by_path.setdefault(first_step, []).append(model)
        return rounds

    @cached_property
    def affected(self) -> set[int]:
        """The ids of the models that an exclusion has left a trace on, which cannot be undone."""
        return find_affected(self, self.decisions, is_replay=self._is_replay)

    def list_rounds(self) -> list[tuple[str, int]]:
        """Return the keys of `rounds`: arm by arm as in the study file, and then round by round."""
        arms = list_arm_names(self.settings)
        return sorted(self.rounds, key=lambda key: (arms.index(key[0]), key[1]))

    def find_model(self, name: str) -> ArmModel | GoldModel:
        """Return a scored model by its name, a gold standard's name, or "uncleaned"."""
        parts = split_by_model(self.settings)
        if name == UNCLEANED and len(parts) > 1:
            roots = " or ".join(repr(f"{part.arm[0].name}/0") for part in parts)
            raise NotFoundError(
                f"The arms of {self.study.name} have different uncleaned models. Name {roots}."
            )
        known: dict[str, ArmModel | GoldModel] = dict(self.scored_gold)
        if self.uncleaned:
            known[UNCLEANED] = self.uncleaned
        for model in self.all_scored:
            known[model.name] = model
        if name not in known:
            raise NotFoundError(
                f"{self.study.name} has no trained model {name!r}. {suggest(name, known)}"
            )
        return known[name]

    def find_arm(self, name: str) -> str:
        """Return the arm whose classifier a model, a consensus or a threshold reset has.

        For any other name, such as a gold standard's, return the first arm with the main model.
        """
        arms = {model.name: model.arm for model in self.scored}
        arms |= name_resets(self.settings)
        arms |= {arm: arm for arm in list_arm_names(self.settings)}
        return arms.get(name, split_by_model(self.settings)[0].arm[0].name)

    def list_last_models(self, arm: str) -> list[ArmModel]:
        """Return the arm's scored models that have no scored child. A list has just its latest."""
        if self.settings.is_open_ended:
            return self.scored[-1:]
        parents = {model.parent_id for model in self.scored}
        return [model for model in self.scored if model.arm == arm and model.id not in parents]

    def list_cleaned_models(self, arm: str) -> list[ArmModel]:
        """Return the arm's last models, or none while it has only its round 0."""
        return [model for model in self.list_last_models(arm) if model.round > 0]

    def is_finished(self, arm: str, round: int | None = None) -> bool:
        """Return whether no model of the arm, or none up to a round, needs workers or training."""
        if self.settings.is_open_ended:  # A step is complete in itself, and no design is to be met.
            return True
        if round is None:
            round = len(self.settings.get_arm(arm).branches)
        for model in self.models.values():
            if model.arm == arm and model.round <= round and model.state in UNFINISHED:
                return False
        return True

    # Models' results

    def read_probabilities(self, split: str) -> dict[int, Array]:
        """Return each scored model's probabilities on a split, by its id."""
        if split not in self._probabilities:
            with self.study.read() as transaction:
                trainings = transaction.models.trainings
                found = trainings.read_probabilities(self._training_ids, split, len(self.classes))
            self._probabilities[split] = found
        return self._probabilities[split]

    def read_model_probabilities(self, model_id: int, split: str) -> Array:
        """Return one scored model's probabilities on a split, without reading all the others'."""
        if split in self._probabilities:
            return self._probabilities[split][model_id]
        training_ids = {model_id: self._training_ids[model_id]}
        with self.study.read() as transaction:
            trainings = transaction.models.trainings
            return trainings.read_probabilities(training_ids, split, len(self.classes))[model_id]

    def read_summaries(self, ids: Collection[int]) -> dict[int, ModelSummary]:
        """Return the summaries of at least these models, by id."""
        unread = (self._training_ids.keys() & ids) - self._summaries.keys()
        if unread:
            training_ids = {model_id: self._training_ids[model_id] for model_id in unread}
            with self.study.read() as transaction:
                self._summaries |= transaction.models.trainings.read_summaries(training_ids)
        return self._summaries

    def replace_result(self, model_id: int, result: JobResult) -> None:
        """Replace a model's stored result with a replayed one, in this snapshot only."""
        self._is_replay = True
        self.scores[model_id] = result.scores
        self.decisions[model_id] = result.decisions
        if result.summary:
            self._summaries[model_id] = result.summary
        for split, probabilities in result.probabilities.items():
            self.read_probabilities(split)[model_id] = probabilities

    def reset_threshold(self, model_id: int, split: str) -> ThresholdReset:
        """Return a scored model with its threshold set on a split."""
        if (model_id, split) not in self._resets:
            probabilities = self.read_model_probabilities(model_id, split)
            class_sizes = [self._training_sizes[label] for label in self.classes]
            self._resets[model_id, split] = ThresholdReset(probabilities, class_sizes)
        return self._resets[model_id, split]

    def list_metrics(self, split: str) -> list[str]:
        """Return the metrics that a split's labels allow."""
        return list_metrics(self.truth[split], self.classes)

    def score_documents(self, model_id: int, split: str, metric: str) -> Array:
        """Return one number for each document of a split, whose mean is the model's score."""
        probabilities = self.read_probabilities(split)[model_id]
        return score_documents(metric, self.truth[split], probabilities, self.classes)

    def score_paths(self, split: str, metric: str) -> dict[tuple[str, int], Array]:
        """Return, for each of `rounds`, a matrix of paths by documents whose mean is the metric."""
        if (split, metric) not in self._path_scores:
            matrices = {}
            for key, by_path in self.rounds.items():
                rows = [self._average(models, split, metric) for models in by_path.values()]
                matrices[key] = np.array(rows)
            self._path_scores[split, metric] = matrices
        return self._path_scores[split, metric]

    def _average(self, models: list[ArmModel], split: str, metric: str) -> Array:
        by_model = [self.score_documents(model.id, split, metric) for model in models]
        return np.asarray(np.mean(by_model, axis=0))
