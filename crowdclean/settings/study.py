"""The whole study file, and what holds for each of its arms."""

import re
from typing import Any, Self

from pydantic import Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from crowdclean.core.documents import TEST
from crowdclean.core.values import POOLED_VECTOR, SENTENCE_EMBEDDINGS
from crowdclean.settings.arm import Arm
from crowdclean.settings.consistency import check_consistency
from crowdclean.settings.crowd import Crowd, QuizQuestion, Simulate
from crowdclean.settings.data import Data
from crowdclean.settings.defaults import apply_picture_defaults, apply_task_minutes
from crowdclean.settings.gold import Gold
from crowdclean.settings.model import Model
from crowdclean.settings.overlay import ARM_SECTIONS, lay_over
from crowdclean.settings.recorded import Recorded
from crowdclean.settings.recruitment import Recruitment
from crowdclean.settings.section import Section
from crowdclean.settings.staffing import count_people, size_first_teams
from crowdclean.settings.survey import SurveyQuestion, When
from crowdclean.settings.wording import Wording


class Settings(Section):
    """A study's settings. Those that make the experiment are frozen when it starts."""

    name: str
    """The study's name in links and commands: letters, digits, `-` and `_`."""
    seed: int = Field(0, ge=0, strict=True)
    """Every random choice derives from it."""
    question: str | None = None
    """What the classifier decides, in the workers' words. Default: a question that lists the
    classes."""
    note: str | None = None
    """A remark that is printed with every result, such as where the data came from."""
    training_minutes: float = Field(60, gt=0, le=50_000)
    """The longest that training one model may take, with explaining its documents. A model that
    takes longer fails."""
    data: Data
    model: Model = Model()
    gold: tuple[Gold, ...] = ()
    arm: tuple[Arm, ...] = Field(min_length=1)
    crowd: Crowd = Crowd()
    quiz: tuple[QuizQuestion, ...] = ()
    survey: tuple[SurveyQuestion, ...] = ()
    recruitment: Recruitment = Recruitment()
    simulate: Simulate = Simulate()
    wording: Wording = Wording()
    recorded: SkipJsonSchema[Recorded] = Recorded()

    @classmethod
    def list_keys(cls) -> list[str]:
        """Return the keys that a study file can set."""
        return [key for key in cls.model_fields if key != "recorded"]

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, given: Any) -> Any:
        """Allow `dataset` in place of `[data]`, and apply the defaults that span sections."""
        if isinstance(given, dict) and "dataset" in given and "data" not in given:
            given = dict(given)
            given["data"] = {"dataset": given.pop("dataset")}
        return apply_task_minutes(apply_picture_defaults(given))

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if not re.fullmatch(r"\w[\w-]{0,59}", name):
            raise ValueError(
                f"{name!r} cannot be part of a link. Use up to 60 letters, digits, '-' and '_'."
            )
        return name

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_consistency(self)
        return self

    @property
    def splits(self) -> list[str]:
        """The names of the held-out splits: "test", then those out of domain."""
        names = [TEST]
        if self.data.dataset or self.data.domain:
            names.append("ood")
        return [*names, *self.data.ood_files, *self.recorded.added_ood]

    @property
    def main_split(self) -> str:
        """The split that headlines are about: the design's first out of domain, or else "test"."""
        out_of_domain = [name for name in self.splits[1:] if name not in self.recorded.added_ood]
        if out_of_domain:
            return out_of_domain[0]
        return TEST

    @property
    def original_splits(self) -> list[str]:
        """The splits on which the researcher's fitted model is reported, if the study has one.

        Those that were cut from the training file are not, since it may have been trained on them.
        """
        if self.recorded.original is None:
            return []
        seen = []
        if not self.data.test and not self.data.dataset:
            seen.append(TEST)
        if self.data.domain:
            seen.append("ood")
        return [split for split in self.splits if split not in seen]

    @property
    def n_rounds(self) -> int:
        """The number of rounds in the longest arm."""
        return max(len(arm.branches) for arm in self.arm)

    @property
    def n_slots(self) -> int:
        """The number of accepted tasks that the whole study needs, or with `together` expects."""
        if self.crowd.together:
            return self.n_people * self.n_rounds
        return sum(arm.n_slots for arm in self.arm)

    @property
    def n_people(self) -> int:
        """A number of workers who fill every slot, in whatever order they come."""
        return count_people(self.arm, self.crowd)

    @property
    def task_kind(self) -> str:
        """The name of the kind of task that all arms share, as `tasks.TASK_KINDS` has it."""
        return self.arm[0].task

    @property
    def is_open_ended(self) -> bool:
        """Whether one team marks a list for as long as it likes, with no design to fill."""
        return self.arm[0].is_open_ended

    @property
    def simulated_crowds(self) -> list[Simulate]:
        """How each arm's simulated workers behave."""
        return [self.for_arm(arm.name).simulate for arm in self.arm]

    @property
    def trained_gold(self) -> list[Gold]:
        """The gold standards that are models, and not published figures."""
        return [gold for gold in self.gold if gold.accuracy is None]

    @property
    def own_functions(self) -> list[str]:
        """Each "module:function" that the study names as a model or an explainer, once."""
        named = [self.model.kind]
        for arm in self.arm:
            named += [self.get_model(arm).kind, arm.explainer]
        return [name for name in dict.fromkeys(named) if ":" in name]

    @property
    def encoder(self) -> str | None:
        """The study's embeddings: the first model's or, failing that, the first arm's own."""
        named = [self.get_model(arm).embeddings for arm in self.arm]
        named += [arm.embeddings for arm in self.arm]
        return next(filter(None, named), None)

    @property
    def encoder_baseline(self) -> str:
        """The name of the baseline that is trained on the encoder's own vector for a document."""
        return POOLED_VECTOR if self.data.images else SENTENCE_EMBEDDINGS

    def record(self, **facts: Any) -> Self:
        """Return the settings with these fields of `recorded` set."""
        return self.model_copy(update={"recorded": self.recorded.model_copy(update=facts)})

    def count_tasks(self, arm_name: str, last_round: int) -> int:
        """Return the tasks that the design calls for in an arm, up to and including a round."""
        arm = self.get_arm(arm_name)
        if self.crowd.together:
            return arm.n_models[1] * size_first_teams(self.arm) * last_round
        return arm.count_slots(last_round)

    def get_arm(self, name: str) -> Arm:
        """Return the arm of this name, which must exist."""
        return next(arm for arm in self.arm if arm.name == name)

    def for_arm(self, name: str) -> Self:
        """Return the settings as they hold for one arm, with its own keys laid over the study's.

        The result still lists every arm. Ask the study's settings, and not these, for another.
        """
        arm = self.get_arm(name)
        stand_ins = self.wording.list_stand_ins(explains=arm.explains, hide=arm.hide)
        has_own_section = any(getattr(arm, section) is not None for section in ARM_SECTIONS)
        if not (arm.question or has_own_section or stand_ins):
            return self
        own = {
            "question": arm.question or self.question,
            "wording": lay_over(self.wording.model_copy(update=stand_ins), arm.wording),
            "model": self.get_model(arm),
            "simulate": lay_over(self.simulate, arm.simulate),
        }
        settings = self.model_copy(update=own)
        if arm.model:
            return settings.record(reads_text=name in self.recorded.arms_reading_text)
        return settings

    def get_model(self, arm: Arm) -> Model:
        """Return an arm's model. One of another kind does not inherit the study's arguments."""
        own = arm.model
        if own and "kind" in own.model_fields_set and own.kind != self.model.kind:
            return lay_over(self.model, own, without=("params",))
        return lay_over(self.model, own)

    def list_questions(self, when: When) -> list[SurveyQuestion]:
        """Return the survey's questions for the page "before" or "after" the task."""
        return [question for question in self.survey if question.when == when]

    def get_gold(self, name: str) -> Gold:
        """Return the gold standard of this name, which must exist."""
        return next(gold for gold in self.gold if gold.name == name)

    def get_published_accuracy(self, gold: Gold) -> dict[str, float]:
        """Return a gold standard's published accuracy by split. A trained one has none."""
        if isinstance(gold.accuracy, float):
            return {self.main_split: gold.accuracy}
        return gold.accuracy or {}

    def dump(self) -> dict[str, Any]:
        """Return the settings as JSON values, in the form in which they are stored.

        Defaults are written out, so that a later release with other defaults runs the same study.
        Of the wording, that goes for the texts that existed when the study started.
        """
        values = self.model_dump(mode="json")
        values["wording"] = self.wording.model_dump(mode="json", exclude_unset=True)
        return values
