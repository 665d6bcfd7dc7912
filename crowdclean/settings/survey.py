"""The questions that workers are asked before and after the task."""

from typing import Literal, Self, TypeAlias

from pydantic import Field, model_validator

from crowdclean.settings.section import Name, Section

When: TypeAlias = Literal["before", "after"]


class SurveyQuestion(Section):
    """A question before or after the task. Without `options` or `scale`, it takes free text."""

    question: str
    """What is asked."""
    options: tuple[str, ...] = ()
    """The answers on offer."""
    scale: int | None = Field(None, ge=2, le=11, strict=True)
    """The answer is a rating from 1 to this number. Ratings are compared between arms."""
    ends: tuple[str, str] | None = None
    """What the lowest and the highest rating mean, such as `["Not at all", "Completely"]`."""
    when: When = "after"
    """Whether it is asked between the consent and the instructions, or after the last task."""
    required: bool = False
    """Whether a worker must answer it to go on."""
    name: Name | None = None
    """What tables call it. Default: the question."""

    @model_validator(mode="after")
    def _check_kind_of_answer(self) -> Self:
        if self.scale and self.options:
            raise ValueError("give either options or scale, and not both.")
        if self.ends and not self.scale:
            raise ValueError("ends label a scale. Add one, such as scale = 5, or remove ends.")
        return self

    @property
    def key(self) -> str:
        """The name under which its answers are stored."""
        return self.name or self.question

    @property
    def column(self) -> str:
        """Its column in the table of workers, and its name as an outcome."""
        return f"survey: {self.key}"

    @property
    def choices(self) -> tuple[str, ...]:
        """The answers on offer: its options, or the points of its scale."""
        if self.scale:
            return tuple(str(point) for point in range(1, self.scale + 1))
        return self.options

    @property
    def is_free_text(self) -> bool:
        """Whether workers type the answer, which can then hold personal data."""
        return not self.choices
