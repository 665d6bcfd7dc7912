"""The sections that define arms, and the sizes that follow from them."""

from itertools import accumulate
from operator import mul
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    SerializationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from crowdclean.settings.conditions import (
    EXPLAINER_NAMES,
    NO_EXPLAINER,
    Part,
    check_explainer,
    check_hidden_prediction,
    check_unexplained,
)
from crowdclean.settings.crowd import Simulate
from crowdclean.settings.model import Model
from crowdclean.settings.overlay import ARM_SECTIONS
from crowdclean.settings.section import Count, Name, Positive, Section
from crowdclean.settings.wording import Wording
from crowdclean.settings.wording.arms import refuse_common_keys

MAX_SLOTS = 100_000  # The most tasks in one arm.

# The defaults of an arm that differ for some kinds of task.
_TASK_DEFAULTS: dict[str, dict[str, object]] = {
    "trust": {"branches": [1], "marks": "veto", "workers": 20, "documents": 6, "words": 6},
    # The pick is one that an arm without explanations can share, so that arms study like examples.
    "predict": {"branches": [1], "marks": "veto", "workers": 20, "documents": 6, "pick": "random"},
    "rate": {"branches": [1], "marks": "veto", "workers": 20, "pick": "random", "show": "test"},
    "mark": {"branches": [1]},
}


class Lime(Section):
    """How LIME samples and fits."""

    samples: int = Field(5000, ge=10, le=200_000)
    """LIME: the number of perturbed copies of each document."""
    kernel_width: Positive | None = None
    """LIME: how fast a copy's weight falls with distance. Default: 25 for text, 0.75 √columns for
    tables."""
    distance: Literal["cosine", "euclidean", "manhattan"] | None = None
    """LIME: the distance between a copy and the original. Default: cosine for text, euclidean for
    tables."""
    selection: Literal["highest-weights", "forward", "lasso-path"] = "highest-weights"
    """LIME: how the explained words are chosen."""


class Arm(Lime):
    """One condition of the study."""

    name: Name
    """What charts and tables call it."""
    branches: Annotated[tuple[Count, ...], Field(min_length=1, max_length=100)] = (10, 1, 1)
    """For each round, the number of children that each model gets."""
    workers: Count = 1
    """The number of people whose votes each model pools. Unless the task is `clean`, each of them
    gets documents of their own. With `together`, it is only what checks and simulations assume."""
    documents: Annotated[Count, Field(le=100)] = 10
    """The number of documents in a task."""
    words: Annotated[Count, Field(le=50)] = 10
    """The number of explained words in each document. For pictures the default is 5 regions."""
    explainer: str = Field("lime", examples=list(EXPLAINER_NAMES))
    """The kind of explanation: `lime`, `contributions`, `tree-path`, `rules`, `greedy`, `random`,
    `none` for a control without any, or `"module:function"` for your own."""
    hide: tuple[Part, ...] = ()
    """The parts of an explanation that workers do not see."""
    pick: Literal["submodular", "random", "fresh", "mistakes"] = "submodular"
    """How a task's documents are chosen. Without explanations the default is `random`."""
    show: Literal["train", "test"] = "train"
    """The split whose documents workers see. With `test`, as in the paper, in-domain scores are not
    held out."""
    supporting_only: bool = False
    """Show only the words that speak for the predicted class."""
    pool: Count = 1000
    """The most documents from which a task is picked. Each task draws its own."""
    aggregate: Literal["majority", "dawid-skene"] = "majority"
    """How votes become a decision."""
    effect: Literal["remove", "focus"] = "remove"
    """What a decision does to the model."""
    marks: Literal["veto", "both"] | None = None
    """Whether workers only cross features out, or can also endorse them. Default: `both` under
    `focus`, and the paper's `veto` under `remove`."""
    embeddings: str | None = None
    """With `focus`: embeddings from which only this arm learns relevance, while its model reads no
    meaning. `embeddings` under `[model]` gains more."""
    weigh_documents: bool = True
    """With `focus` and TF-IDF: a training document counts by how much of it is left."""
    control: Literal["random-vetoes"] | None = None
    """Veto as many shown words as the workers did, but at random."""
    min_recall: float = Field(0.05, gt=0, le=1)
    """Rules: the least share of a class's predictions that a rule must cover."""
    task: Literal["clean", "trust", "predict", "rate", "mark", "label"] = "clean"
    """Whether workers veto features, choose which of two models to trust, guess the model's
    answers, or rate their trust in it. With `mark`, one team marks the list of all features, as
    under `crowdclean clean`. Only `crowdclean label` makes a study whose task is `label`."""
    compare: tuple[Name, Name] | None = None
    """Trust: the two models, each `uncleaned` or the name of a gold standard."""
    new_documents: int = Field(8, ge=4, le=100, multiple_of=2)
    """Predict: the number of test documents on which a worker guesses the model's answer, after
    studying `documents` examples. It is even."""
    balance: Literal["mistakes", "classes"] = "mistakes"
    """Predict: whether the model is wrong on half of the new documents, or they are only spread
    evenly over its answers."""
    mistakes: int | None = Field(None, ge=0)
    """Rate: how many of a task's documents the model gets wrong, if it makes so many mistakes.
    Default: a fifth of `documents`, like the paper's 2 of 10."""
    question: str | None = None
    """What the classifier decides, as this arm's workers read it. Default: the study's."""
    wording: Wording | None = None
    """Keys of `[wording]` that differ in this arm. Consent, and whatever else people can meet
    before they have an arm, cannot."""
    model: Model | None = None
    """Keys of `[model]` that differ in this arm. With another `kind`, the study's `params` do not
    apply."""
    simulate: Simulate | None = None
    """Keys of `[simulate]` that differ for this arm's simulated workers."""

    @field_validator("wording")
    @classmethod
    def _check_wording(cls, wording: Wording | None) -> Wording | None:
        if wording:
            refuse_common_keys(wording)
        return wording

    @field_serializer(*ARM_SECTIONS)
    def _write_given_keys(self, own: Section | None, info: SerializationInfo) -> object:
        """A default that was written out would hide the study's value of that key."""
        return own and own.model_dump(mode=info.mode, exclude_unset=True)

    @model_validator(mode="before")
    @classmethod
    def _apply_task_defaults(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        task = str(given.get("task"))
        defaults = _TASK_DEFAULTS.get(task, {})
        if given.get("explainer") == NO_EXPLAINER:
            defaults = defaults | {"pick": "random"}
        return defaults | given

    @field_validator("explainer")
    @classmethod
    def _check_explainer(cls, explainer: str) -> str:
        check_explainer(explainer)
        return explainer

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.simulate and self.simulate.chat:
            raise ValueError("one chat model does all the arms. Move it to [simulate.chat].")
        if self.embeddings and self.effect != "focus":
            raise ValueError('embeddings need effect = "focus". Add it, or remove embeddings.')
        if not self.explains:
            check_unexplained(self.pick, supporting_only=self.supporting_only)
        if "prediction" in self.hide:
            check_hidden_prediction(self.task, self.explainer)
        if self.mistakes is not None and self.task != "rate":
            raise ValueError('mistakes needs task = "rate". Add it, or remove mistakes.')
        if self.n_slots > MAX_SLOTS:
            raise ValueError(
                f"this arm needs {self.n_slots:,} tasks; the limit is {MAX_SLOTS:,}. "
                "Use fewer branches."
            )
        return self

    @property
    def explains(self) -> bool:
        """Whether its workers see explanations, and are not the control without any."""
        return self.explainer != NO_EXPLAINER

    @property
    def has_own_explainer(self) -> bool:
        """Whether its explainer is a function of the researcher's."""
        return ":" in self.explainer

    @property
    def hidden(self) -> frozenset[Part]:
        """The parts that workers do not see. Without an explanation there is nothing to stress."""
        if self.explains:
            return frozenset(self.hide)
        return frozenset([*self.hide, "highlights", "strengths"])

    @property
    def lists_features(self) -> bool:
        """Whether a document has a list of features. Workers who clean always need one to mark."""
        return self.explains or self.task == "clean"

    @property
    def n_mistakes(self) -> int:
        """The number of the model's mistakes that a rate task is meant to show."""
        if self.mistakes is None:
            return round(self.documents / 5)
        return self.mistakes

    @property
    def n_models(self) -> list[int]:
        """The number of models in each round, from round 0."""
        return list(accumulate(self.n_children, mul, initial=1))

    @property
    def pools_answers(self) -> bool:
        """Whether several workers answer the same task, so that their votes can be pooled.

        Otherwise each worker is one observation: they get documents of their own, as the only
        worker of a model, and do at most one task in the arm.
        """
        return self.task in ("clean", "label")

    @property
    def is_open_ended(self) -> bool:
        """Whether it is one chain with a round for each batch of marks, however many there are."""
        return self.task == "mark"

    @property
    def n_children(self) -> tuple[int, ...]:
        """For each round, the number of children that each model gets."""
        if self.pools_answers:
            return self.branches
        return tuple(n_branches * self.workers for n_branches in self.branches)

    @property
    def workers_per_model(self) -> int:
        """The number of slots that each model has."""
        return self.workers if self.pools_answers else 1

    @property
    def can_endorse(self) -> bool:
        """Whether its workers have three answers: cross out, endorse, or leave unmarked."""
        if self.marks is None:
            return self.effect == "focus"
        return self.marks == "both"

    @property
    def learns_reliability(self) -> bool:
        """Whether its aggregation needs the whole arm's votes."""
        return self.aggregate != "majority"

    @property
    def n_slots(self) -> int:
        """The number of accepted tasks that the whole arm needs."""
        return self.count_slots(last_round=len(self.branches))

    def count_slots(self, last_round: int) -> int:
        """Return the number of accepted tasks that the rounds up to and including this one need."""
        return sum(self.n_models[1 : last_round + 1]) * self.workers_per_model
