"""The whole study file, and the checks that span its sections."""

import math
import re
from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from crowdclean.core.documents import TEST
from crowdclean.core.errors import suggest
from crowdclean.core.values import UNCLEANED
from crowdclean.settings.crowd import Crowd, QuizQuestion, Simulate, SurveyQuestion
from crowdclean.settings.design import Arm, Data, Gold, Model
from crowdclean.settings.recruitment import Recruitment
from crowdclean.settings.section import Section, require_distinct
from crowdclean.settings.wording import Wording


class Settings(Section):
    """A study's settings. They are frozen when it starts."""

    name: str
    """The study's name in links and commands: letters, digits, `-` and `_`."""
    seed: int = Field(0, ge=0, strict=True)
    """Every random choice derives from it."""
    question: str | None = None
    """What the classifier decides, in the workers' words. Default: a question that lists the classes."""
    note: str | None = None
    """A remark that is printed with every result, such as where the data came from."""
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

    @model_validator(mode="before")
    @classmethod
    def _allow_dataset_in_place_of_data(cls, given: Any) -> Any:
        if isinstance(given, dict) and "dataset" in given and "data" not in given:
            given = dict(given)
            given["data"] = {"dataset": given.pop("dataset")}
        return given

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
        require_distinct("arm name", (arm.name for arm in self.arm))
        require_distinct("gold name", (UNCLEANED, *(gold.name for gold in self.gold)))
        require_distinct("survey question", (each.question for each in self.survey))
        if len({arm.task for arm in self.arm}) > 1:
            raise ValueError(
                "all arms share one set of instructions, so one task. Make two studies."
            )
        for gold in self.gold:
            for split in self.published(gold).keys() - set(self.splits):
                raise ValueError(
                    f"gold {gold.name!r}: there is no split {split!r}. {suggest(split, self.splits)}"
                )
        return self

    @property
    def splits(self) -> list[str]:
        """The held-out splits: "test", then those out of domain."""
        return [
            TEST,
            *(["ood"] if self.data.dataset or self.data.domain else []),
            *self.data.ood_files,
        ]

    @property
    def main_split(self) -> str:
        """The split that headlines are about: the first out of domain, if there is one."""
        return self.splits[:2][-1]

    @property
    def n_slots(self) -> int:
        return sum(arm.n_slots for arm in self.arm)

    @property
    def n_people(self) -> int:
        """The fewest workers who can fill every slot."""
        return math.ceil(self.n_slots / self.crowd.tasks)

    @property
    def task_kind(self) -> str:
        """The name of the kind of task that all arms share, as `tasks.TASK_KINDS` has it."""
        return self.arm[0].task

    @property
    def trained_gold(self) -> list[Gold]:
        """The gold standards that are models, and not published figures."""
        return [gold for gold in self.gold if gold.accuracy is None]

    def get_arm(self, name: str) -> Arm:
        return next(arm for arm in self.arm if arm.name == name)

    def get_gold(self, name: str) -> Gold:
        return next(gold for gold in self.gold if gold.name == name)

    def published(self, gold: Gold) -> dict[str, float]:
        """A gold standard's published accuracy by split."""
        return (
            {self.main_split: gold.accuracy}
            if isinstance(gold.accuracy, float)
            else gold.accuracy or {}
        )

    def dump(self) -> dict[str, Any]:
        """The settings as JSON values, with defaults written out so that a later release keeps them."""
        return self.model_dump(mode="json") | {
            "wording": self.wording.model_dump(mode="json", exclude_defaults=True)
        }

    def list_changes(self, new: "Settings") -> dict[str, tuple[Any, Any]]:
        """The old and the new value of each key that differs."""
        before, after = dict(_flatten(self.dump())), dict(_flatten(new.dump()))
        return {
            key: (before.get(key), after.get(key))
            for key in before | after
            if before.get(key) != after.get(key)
        }


def _flatten(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flatten(inner, f"{key}.{name}" if key else name)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for number, inner in enumerate(value, 1):
            yield from _flatten(inner, f"{key}[{number}]")
    else:
        yield key, value
