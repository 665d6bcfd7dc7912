"""The sections that make the experiment: data, model, gold standards and arms."""

from itertools import accumulate
from operator import mul
from typing import Annotated, Literal, Self

import regex
from pydantic import Field, JsonValue, field_validator, model_validator

from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.errors import suggest
from crowdclean.settings.section import Count, Name, Positive, Section, Share

MAX_SLOTS = 100_000
KINDS = ("logistic", "svm", "naive-bayes", "forest")

# The defaults of an arm that differ for some kinds of task.
_TASK_DEFAULTS: dict[str, dict[str, object]] = {
    "trust": {"branches": [1], "workers": 20, "documents": 6, "words": 6},
}


class Data(Section):
    """Where the documents come from. Paths are relative to the study file."""

    dataset: Literal["religion", "demo", "leaky-tumours"] | None = None
    """A data set that crowdclean fetches or generates, in place of files."""
    train: str | None = None
    """The training documents: a file, or a folder with one folder a class."""
    test: str | None = None
    """In-domain test documents. If absent, they are split from `train`."""
    ood: str | dict[Name, str] | None = None
    """Out-of-domain documents, or a table of several named sets. They only ever score models."""
    text: str = "text"
    """The column that holds the text."""
    label: str = "label"
    """The column that holds the class."""
    test_share: float = Field(0.25, gt=0, lt=1)
    """The share of each class that is split off when `test` is absent."""
    domain: str | None = None
    """A column of `train` that says where each document is from."""
    ood_domains: tuple[str, ...] = ()
    """The values of `domain` whose documents are held out as the split `ood`."""
    sheet: str | None = None
    """The sheet to read from workbooks that have several."""
    keep_leaked: bool = False
    """Also score held-out documents that recur in the training data."""
    table: bool = False
    """Documents are rows of numbers and categories, and workers veto columns."""
    ignore: tuple[str, ...] = ()
    """Tables: columns that the model never sees."""
    categorical: tuple[str, ...] = ()
    """Tables: columns that are categories although they look like numbers."""
    decimal: Literal[".", ","] = "."
    """Tables: the decimal mark."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.dataset is None) == (self.train is None) or (
            self.dataset and (self.test or self.ood)
        ):
            raise ValueError('give either files (train = "...") or dataset = "...", and not both.')
        if bool(self.domain) != bool(self.ood_domains):
            raise ValueError(
                "domain and ood_domains go together. Give the column and its held-out values."
            )
        if taken := {TRAIN, TEST, "ood" if self.domain else TEST} & self.ood_files.keys():
            raise ValueError(
                f"the split name {min(taken)!r} is taken. Give that ood set another name."
            )
        if not self.table and (self.ignore or self.categorical or self.dataset == "leaky-tumours"):
            raise ValueError("these settings are for tables. Add table = true.")
        return self

    @property
    def modality(self) -> str:
        """The name of the kind of documents, as `modalities.MODALITIES` has it."""
        return "table" if self.table else "text"

    @property
    def ood_files(self) -> dict[str, str]:
        return {"ood": self.ood} if isinstance(self.ood, str) else self.ood or {}


class Model(Section):
    """The classifier that is retrained each round."""

    kind: str = "logistic"
    """`logistic`, `svm` (RBF kernel), `naive-bayes`, `forest`, or `"module:function"` for your own."""
    features: Literal["tfidf", "presence", "counts"] = "tfidf"
    """How a text's words become numbers."""
    ngrams: int = Field(1, ge=1, le=3)
    """The longest run of words that is a term of the model. Workers still vote on single words."""
    params: dict[str, JsonValue] = {}
    """Arguments for the classifier, or for your function."""

    @field_validator("kind")
    @classmethod
    def _check_kind(cls, kind: str) -> str:
        if kind not in KINDS and not regex.fullmatch(r"\w[\w.]*:\w+", kind):
            raise ValueError(f"unknown kind {kind!r}. {suggest(kind, [*KINDS, 'module:function'])}")
        return kind


class Gold(Section):
    """A reference line. It has exactly one of `keep`, `remove`, `patterns`, `train` and `accuracy`."""

    name: Name
    """What charts and tables call it."""
    keep: str | None = None
    """A word list: the model uses these words only."""
    remove: str | None = None
    """A word list: the model uses all but these words."""
    patterns: tuple[str, ...] | None = None
    """Regular expressions whose matches are cut from the training texts; `^` and `$` match at each line."""
    train: str | None = None
    """A cleaned training file."""
    accuracy: Share | dict[str, Share] | None = None
    """A published accuracy from 0 to 1: out of domain, or as a table by split."""

    @field_validator("patterns", mode="before")
    @classmethod
    def _allow_one_pattern(cls, patterns: object) -> object:
        return [patterns] if isinstance(patterns, str) else patterns

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (
            sum(
                way is not None
                for way in (self.keep, self.remove, self.patterns, self.train, self.accuracy)
            )
            != 1
        ):
            raise ValueError("give exactly one of keep, remove, patterns, train and accuracy.")
        for pattern in self.patterns or ():
            try:
                regex.compile(pattern)
            except regex.error as error:
                raise ValueError(
                    f"{pattern!r} is not a regular expression ({error}). Correct it."
                ) from None
        return self


class Lime(Section):
    """How LIME samples and fits."""

    samples: int = Field(5000, ge=10, le=200_000)
    """LIME: the number of perturbed copies of each document."""
    kernel_width: Positive | None = None
    """LIME: how fast a copy's weight falls with distance. Default: 25 for text, 0.75 √columns for tables."""
    distance: Literal["cosine", "euclidean", "manhattan"] | None = None
    """LIME: the distance between a copy and the original. Default: cosine for text, euclidean for tables."""
    selection: Literal["highest-weights", "forward", "lasso-path"] = "highest-weights"
    """LIME: how the explained words are chosen."""


class Arm(Lime):
    """One condition of the study."""

    name: Name
    """What charts and tables call it."""
    branches: Annotated[tuple[Count, ...], Field(min_length=1, max_length=100)] = (10, 1, 1)
    """For each round, the number of children that each model gets."""
    workers: Count = 1
    """The number of people whose votes each model pools."""
    documents: Annotated[Count, Field(le=100)] = 10
    """The number of documents in a task."""
    words: Annotated[Count, Field(le=50)] = 10
    """The number of explained words in each document."""
    explainer: Literal["lime", "contributions", "tree-path", "rules", "greedy", "random"] = "lime"
    """The kind of explanation."""
    pick: Literal["submodular", "random", "fresh"] = "submodular"
    """How a task's documents are chosen."""
    show: Literal["train", "test"] = "train"
    """The split whose documents workers see. With `test`, as in the paper, in-domain scores are not held out."""
    supporting_only: bool = False
    """Show only the words that speak for the predicted class."""
    pool: Count = 1000
    """The most documents that are explained for one pick."""
    aggregate: Literal["majority", "dawid-skene"] = "majority"
    """How votes become a decision."""
    effect: Literal["remove", "focus"] = "remove"
    """What a decision does to the model."""
    embeddings: str | None = None
    """With `focus`: a Hugging Face model name or a folder, to learn relevance from meaning."""
    weigh_documents: bool = True
    """With `focus` and TF-IDF: a training document counts by how much of it is left."""
    control: Literal["random-vetoes"] | None = None
    """Veto as many shown words as the workers did, but at random."""
    min_recall: float = Field(0.05, gt=0, le=1)
    """Rules: the least share of a class's predictions that a rule must cover."""
    task: Literal["clean", "trust"] = "clean"
    """Whether workers veto features, or choose which of two models to trust."""
    compare: tuple[Name, Name] | None = None
    """Trust: the two models, each `uncleaned` or the name of a gold standard."""

    @model_validator(mode="before")
    @classmethod
    def _apply_task_defaults(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return _TASK_DEFAULTS.get(str(given.get("task")), {}) | given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.embeddings and self.effect != "focus":
            raise ValueError('embeddings need effect = "focus". Add it, or remove embeddings.')
        if self.n_slots > MAX_SLOTS:
            raise ValueError(
                f"this arm needs {self.n_slots:,} tasks; the limit is {MAX_SLOTS:,}. Use fewer branches."
            )
        return self

    @property
    def n_models(self) -> list[int]:
        """The number of models in each round, from round 0."""
        return list(accumulate(self.branches, mul, initial=1))

    @property
    def learns_reliability(self) -> bool:
        """Whether its aggregation needs the whole arm's votes."""
        return self.aggregate != "majority"

    @property
    def n_slots(self) -> int:
        return sum(self.n_models[1:]) * self.workers
