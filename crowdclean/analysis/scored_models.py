"""The part of a snapshot that says which models there are, and which of them have scores."""

from functools import cached_property
from typing import TypeAlias

from crowdclean.analysis.moment import Moment
from crowdclean.analysis.work import Work
from crowdclean.core.errors import NotFoundError, suggest
from crowdclean.core.states import UNFINISHED, ModelState
from crowdclean.core.values import ORIGINAL, UNCLEANED
from crowdclean.runner.chain import Chain, assemble_chain
from crowdclean.settings.arm_models import list_arm_names, name_resets, select_model, split_by_model
from crowdclean.storage import ArmModel, BaselineModel, GoldModel

# The scored models of one arm and round, by the number of the first-round path that they are on.
ModelsByPath: TypeAlias = dict[int, list[ArmModel]]


class ScoredModels(Work):
    """A study's models at one moment, and the ways to find one.

    Attributes:
        gold_models: The models of the gold standards, by name.
        scored_baselines: The baselines that are stored as models, once they have scores.
        scores: The scores of each model that has some, by its id.
        decisions: The decisions of each trained model, by its id.
    """

    def __init__(self, moment: Moment) -> None:
        super().__init__(moment)
        self._training_ids: dict[int, int] = {}
        for model in self.moment.models:
            if model.state is ModelState.GROWN and model.training_id:
                self._training_ids[model.id] = model.training_id
        with self.study.read() as transaction:
            scores = transaction.models.trainings.read_scores(self._training_ids)
            self.decisions = transaction.models.trainings.read_decisions(self._training_ids)

        self.scores = {model_id: found for model_id, found in scores.items() if found}
        self.gold_models: dict[str, GoldModel] = {}
        self.scored_baselines: list[BaselineModel] = []
        for model in self.moment.models:
            if isinstance(model, GoldModel):
                self.gold_models[model.gold] = model
            elif isinstance(model, BaselineModel) and model.id in self.scores:
                self.scored_baselines.append(model)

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
