"""The sections about workers, real and simulated."""

from typing import Self

from pydantic import Field, model_validator

from crowdclean.core.errors import suggest
from crowdclean.settings.chat import Chat
from crowdclean.settings.section import Count, Positive, Section, Share


class Crowd(Section):
    """Scheduling and quality checks."""

    together: bool = False
    """Everyone who is there works on the same round at once, in teams that keep to their path. You
    or a timer end each round."""
    round_minutes: float | None = Field(None, gt=0, le=50_000)
    """With `together`: a round ends this long after its first task is given out, not counting
    pauses. Without it, only you end a round."""
    show_results: bool = False
    """With `together`: workers see the scores and what their marks did, and anybody can open the
    projector page. It is refused if workers are paid or get credit."""
    tasks: Count = 1
    """The most tasks that one person may do. Nobody is shown the same task twice."""
    same_path: bool = False
    """Let a person clean a model that descends from their own work, as one expert alone must."""
    same_arm: bool | None = None
    """Keep a person in the arm of their first task. By default people move only between
    cleaning arms that look alike to them."""
    lease_minutes: Positive = 10
    """How long an idle worker holds a slot. Activity renews it, for up to six times as long or
    three times `minutes`, whichever is more."""
    wait_minutes: float | None = Field(None, ge=0)
    """How long an arrival waits for a free slot before the `full` exit. Default: `lease_minutes`
    + 2, and twice `minutes` for each round before the last."""
    attention_checks: int = Field(0, ge=0, le=5)
    """The number of "please choose ..." questions in each task. Failing any reopens the slot."""
    min_seconds: float = Field(0, ge=0)
    """Work sent faster than this is stored but not used."""
    joins_per_minute: Count = 300
    """The most new workers from one address in a minute."""


class QuizQuestion(Section):
    """A comprehension question. A worker has two tries at the whole quiz."""

    question: str
    """What is asked."""
    options: tuple[str, ...] = Field(min_length=2)
    """The answers on offer."""
    answer: str
    """The right one among `options`."""

    @model_validator(mode="after")
    def _check_answer_is_an_option(self) -> Self:
        if self.answer not in self.options:
            raise ValueError(
                f"the answer {self.answer!r} is not an option. {suggest(self.answer, self.options)}"
            )
        return self


class Simulate(Section):
    """How simulated workers behave."""

    relevant: str | None = None
    """A word list. A simulated worker keeps or endorses these words, and vetoes the rest."""
    masks: str | None = None
    """Pictures, in place of `relevant`: a folder with `train/CLASS/NAME.png`, white on what should
    matter. A concept is relevant if it lies mostly on white. With `dataset`, the folder is sought
    in that data set's own."""
    error: Share = 0.1
    """The chance that one vote is flipped."""
    skill_spread: Share = 0.0
    """Each worker's own error is drawn evenly from `error` × (1 ± this)."""
    unsure: Share = 0.0
    """The chance that a worker leaves a shown feature unmarked."""
    unsure_spread: Share = 0.0
    """How much workers differ in `unsure`. At 1, and with `unsure = 0.5`, each worker's own chance
    is drawn evenly from 0 to 1. The mean is always `unsure`."""
    spammers: Share = 0.0
    """The share of workers who vote at random."""
    dropouts: float = Field(0.0, ge=0, le=0.95)
    """The share of workers who take a task and leave."""
    misjudged: Share = 0.0
    """The share of words that nearly everyone gets wrong."""
    chat: Chat | None = None

    @model_validator(mode="after")
    def _check_one_list(self) -> Self:
        if self.relevant and self.masks:
            raise ValueError("give either relevant or masks, and not both.")
        return self

    @property
    def relevant_list(self) -> str | None:
        """The name of the list of relevant features. A folder of masks gives such a list."""
        return self.relevant or self.masks
