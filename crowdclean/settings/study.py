"""The whole study file, and the checks that span its sections."""

import re
from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from crowdclean.core.documents import TEST
from crowdclean.core.errors import suggest
from crowdclean.core.values import POOLED_VECTOR, SENTENCE_EMBEDDINGS, UNCLEANED
from crowdclean.settings.crowd import Crowd, QuizQuestion, Simulate
from crowdclean.settings.data import Data
from crowdclean.settings.design import Arm, Gold, Model
from crowdclean.settings.overlay import ARM_SECTIONS, lay_over
from crowdclean.settings.pictures import apply_picture_defaults, check_picture_keys
from crowdclean.settings.recorded import Recorded
from crowdclean.settings.recruitment import Recruitment
from crowdclean.settings.section import Section, require_distinct
from crowdclean.settings.staffing import count_people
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
        """Allow `dataset` in place of `[data]`, and give pictures their own defaults."""
        if isinstance(given, dict) and "dataset" in given and "data" not in given:
            given = dict(given)
            given["data"] = {"dataset": given.pop("dataset")}
        return apply_picture_defaults(given)

    @model_validator(mode="after")
    def _check_picture_keys(self) -> Self:
        check_picture_keys(self.data, self.gold, self.simulate)
        return self

    @model_validator(mode="after")
    def _check_own_sections(self) -> Self:
        for arm in self.arm:
            try:
                self._check_own_sections_of(arm)
            except ValidationError as invalid:
                problem = invalid.errors()[0]["msg"].removeprefix("Value error, ")
                raise ValueError(f"arm {arm.name!r}, with the study's keys: {problem}") from None
            except ValueError as error:
                raise ValueError(f"arm {arm.name!r}: {error}") from None
        return self

    def _check_own_sections_of(self, arm: Arm) -> None:
        check_picture_keys(self.data, self.gold, self.for_arm(arm.name).simulate)
        if arm.wording and not self.recorded.given_keys:
            arm.wording.check_placeholders()

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if not re.fullmatch(r"\w[\w-]{0,59}", name):
            raise ValueError(
                f"{name!r} cannot be part of a link. Use up to 60 letters, digits, '-' and '_'."
            )
        return name

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        require_distinct("arm name", [arm.name for arm in self.arm])
        gold_names = [gold.name for gold in self.gold]
        require_distinct("gold name", [UNCLEANED, *gold_names])
        require_distinct("survey question", [entry.key for entry in self.survey])
        return self

    @model_validator(mode="after")
    def _check_wording(self) -> Self:
        """A started study's wording holds the defaults of its time, with their placeholders."""
        if not self.recorded.given_keys:
            self.wording.check_placeholders()
        return self

    @model_validator(mode="after")
    def _check_one_task_kind(self) -> Self:
        if len({arm.task for arm in self.arm}) > 1:
            raise ValueError(
                "all arms must have one task, as kinds cannot be compared. Make two studies."
            )
        return self

    @model_validator(mode="after")
    def _check_one_encoder(self) -> Self:
        for arm in self.arm:
            embeddings = self._get_model(arm).embeddings
            if embeddings and arm.embeddings not in (None, embeddings):
                raise ValueError(
                    f"arm {arm.name!r} names other embeddings than its model. Remove the arm's."
                )
        return self

    @model_validator(mode="after")
    def _check_published_splits(self) -> Self:
        for gold in self.gold:
            for split in self.get_published_accuracy(gold):
                if split not in self.splits:
                    raise ValueError(
                        f"gold {gold.name!r}: there is no split {split!r}. "
                        f"{suggest(split, self.splits)}"
                    )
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
    def n_slots(self) -> int:
        """The number of accepted tasks that the whole study needs."""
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
            named += [(arm.model or self.model).kind, arm.explainer]
        return [name for name in dict.fromkeys(named) if ":" in name]

    @property
    def encoder(self) -> str | None:
        """The study's embeddings: the first model's or, failing that, the first arm's own."""
        named = [self._get_model(arm).embeddings for arm in self.arm]
        named += [arm.embeddings for arm in self.arm]
        return next(filter(None, named), None)

    @property
    def encoder_baseline(self) -> str:
        """The name of the baseline that is trained on the encoder's own vector for a document."""
        return POOLED_VECTOR if self.data.images else SENTENCE_EMBEDDINGS

    def fix_marks(self, started: "Settings | None" = None) -> Self:
        """Return the settings with `marks` written out in every arm.

        An arm that does not set it gets the default or, if the study has `started`, the value
        that it began with. So workers' answers never change in mid-study.
        """
        began_with = {arm.name: arm for arm in (started or self).arm}
        arms = []
        for arm in self.arm:
            default = "both" if began_with.get(arm.name, arm).can_endorse else "veto"
            arms.append(arm.model_copy(update={"marks": arm.marks or default}))
        return self.model_copy(update={"arm": tuple(arms)})

    def fix_defaults(self) -> Self:
        """Return the settings as a study starts with them, with all wording and marks set."""
        started = self.record(given_keys=self.list_given_keys()).fix_marks()
        return started.model_copy(update={"wording": Wording(**self.wording.model_dump())})

    def record(self, **facts: Any) -> Self:
        """Return the settings with these fields of `recorded` set."""
        return self.model_copy(update={"recorded": self.recorded.model_copy(update=facts)})

    def list_given_keys(self) -> tuple[str, ...]:
        """Return the keys that were not left to their defaults, written as in `list_changes`."""
        return tuple(self._flatten(exclude_unset=True))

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
            "model": self._get_model(arm),
            "simulate": lay_over(self.simulate, arm.simulate),
        }
        settings = self.model_copy(update=own)
        if arm.model:
            return settings.record(reads_text=name in self.recorded.arms_reading_text)
        return settings

    def _get_model(self, arm: Arm) -> Model:
        """Arguments for one kind of model mean nothing to another."""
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

    def list_changes(self, new: "Settings") -> dict[str, tuple[Any, Any]]:
        """Return the old and the new value of each key that differs.

        Keys are written as in messages, such as "arm[1].workers". The value of a key that one
        side lacks is None.
        """
        before = self._flatten()
        after = new._flatten()
        changes = {}
        for key in before | after:
            if before.get(key) != after.get(key):
                changes[key] = (before.get(key), after.get(key))
        return changes

    def _flatten(self, *, exclude_unset: bool = False) -> dict[str, Any]:
        values = self.model_dump(mode="json", exclude={"recorded"}, exclude_unset=exclude_unset)
        return dict(_flatten(values))


def _flatten(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the full key and the value of each setting, counting a list's sections from 1."""
    if isinstance(value, dict):
        prefix = f"{key}." if key else ""
        for name, inner in value.items():
            yield from _flatten(inner, prefix + name)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for number, inner in enumerate(value, 1):
            yield from _flatten(inner, f"{key}[{number}]")
    else:
        yield key, value
