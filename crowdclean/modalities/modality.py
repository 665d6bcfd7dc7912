"""What a kind of documents must say about itself.

The web server uses modalities too, and starts faster without scikit-learn and pandas. So a
modality imports its learner and its perturber only in the methods that make them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from crowdclean.core.documents import Dataset, Definitions, Document, Split
from crowdclean.core.notes import Note
from crowdclean.core.values import Array
from crowdclean.data.table import Table
from crowdclean.models.embeddings import embed_with_cache, locate_encoder
from crowdclean.settings import Data, Settings, Wording

if TYPE_CHECKING:
    from crowdclean.modalities.learner import Learner
    from crowdclean.modalities.perturber import Perturber
    from crowdclean.modalities.planter import Planter
    from crowdclean.models.classifier import Classifier


@dataclass(frozen=True)
class ModalityWording:
    """The part of a study's wording that depends on the kind of documents.

    Attributes:
        instructions: What workers read before a cleaning task.
        endorse_instructions: What those who can endorse read after that.
        mark_scope: The sentence which says that a mark holds for every document.
        prompt: The heading of a document's list of features.
        progress: The heading of a document, with the placeholders `{number}` and `{total}`.
        example_question: The question of the worked example.
        example_document: Its document, for the macro `example` in the modality's template.
        example_keep: The features in it that should stay.
        example_keep_why: Why they should stay.
        example_veto: The features in it that should be crossed out.
        example_veto_why: Why they should be crossed out.
    """

    instructions: str
    endorse_instructions: str
    mark_scope: str
    prompt: str
    progress: str
    example_question: str
    example_document: object
    example_keep: Sequence[str]
    example_keep_why: str
    example_veto: Sequence[str]
    example_veto_why: str


class Proposal(NamedTuple):
    """What `crowdclean init` writes for a file of this kind.

    Attributes:
        description: What was found, in a few words for the researcher.
        data: The keys and values under `[data]` that choose this modality.
        model: Further lines under `[model]`, as TOML.
        arm: Further lines for the arm, as TOML.
        optional: Keys under `[data]` to offer in a comment, each with its list.
    """

    description: str
    data: dict[str, str | bool]
    model: str = ""
    arm: str = ""
    optional: Mapping[str, list[str]] = {}


class Shortcuts(NamedTuple):
    """Features that look accidental, with a description of what they have in common."""

    features: list[str]
    description: str


class Modality(ABC):
    """A kind of documents: how they are read, learnt from, perturbed, shown and checked.

    Attributes:
        name: Its key in `MODALITIES`, and the name of its folder.
        feature_noun: What readers see one feature called, such as "word".
        copies_are_leaks: Whether two equal documents must be the same one. If so, they stay
            together when the test set is split off.
        planting_method: What the report says that its planter does, if it has one.
    """

    name: str
    feature_noun: str
    copies_are_leaks: bool
    planting_method = ""

    @property
    def template(self) -> str:
        """The template with the macros `document`, `excerpt` and `example`."""
        return f"modalities/{self.name}/document.html"

    @property
    def illustrations(self) -> Mapping[str, str]:
        """A picture, as a `data:` address, for each feature that its name does not explain."""
        return {}

    def with_definitions(self, definitions: Definitions) -> Modality:
        """Return the modality of one study, given what `define_features` found for it."""
        return self

    # Reading

    @abstractmethod
    def check_settings(self, settings: Settings) -> None:
        """Raise a `SettingsError` for a setting that makes no sense with these documents."""

    @abstractmethod
    def read_source(self, source: Any, data: Data) -> Table:
        """Return a row for each document of a file, a folder or a DataFrame.

        The rows must have the column `data.label`. The rest is for `read_documents` alone.
        """

    @abstractmethod
    def read_unlabelled_source(self, source: Any, data: Data) -> Table:
        """Return what `read_source` does, for a source that needs no labels or class folders."""

    @abstractmethod
    def read_documents(self, table: Table, data: Data, train: Table) -> list[Document]:
        """Return the document in each row of a file. `train` is the study's training file."""

    def read_further_documents(self, table: Table, data: Data, train: Split) -> list[Document]:
        """Return what `read_documents` does, once the training file is no longer at hand."""
        return self.read_documents(table, data, table)

    def check_tables(self, tables: Iterable[Table], train: Split, data: Data) -> None:  # noqa: B027
        """Raise a `DataError` if a file does not fit the training documents. By default all do."""

    def define_features(self, dataset: Dataset, settings: Settings, folder: Path) -> Dataset:
        """Return the data with features that first have to be found, and their `definitions`."""
        return dataset

    def apply_definitions(self, dataset: Dataset, settings: Settings, folder: Path) -> Dataset:
        """Return data that has its `definitions`, with those features found in all its splits."""
        return dataset

    def get_source(self, content: Document) -> Document:
        """Return the part of a document by which a change in its file is noticed."""
        return content

    @abstractmethod
    def describe_reading(self, table: Table, train: Split, data: Data) -> list[Note]:
        """Return what `check` says about how the training file became these documents."""

    @abstractmethod
    def find_leaked(self, split: Split, train: Split) -> set[int]:
        """Return the positions of the held-out documents that are copies of training documents."""

    @abstractmethod
    def list_parts(self, content: Document) -> frozenset[str]:
        """Return the words or cells by which a document is recognised after some are cut out."""

    @abstractmethod
    def read_unlabelled(self, given: str, data: Data) -> tuple[list[str], list[Document]]:
        """Return the ids and contents of the new documents that a command's argument names."""

    def list_given(self, documents: Any) -> Any:
        """Return the one or several documents that a caller gave, as a study's model takes them."""
        if isinstance(documents, str):
            return [documents]
        return documents

    @abstractmethod
    def find_listed(self, entries: Iterable[str], features: Sequence[str]) -> set[str]:
        """Return the features that the lines of a researcher's list name."""

    def propose(self, table: Table, label: str, text: str | None) -> Proposal | None:
        """Return settings for a new study of this file, or None if it is of another kind.

        Args:
            table: The researcher's file.
            label: The column that holds the class.
            text: The column that the researcher named as the text, if any.
        """
        return None

    # Training and explaining

    @abstractmethod
    def make_learner(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> Learner:
        """Return the learner for the study's model. It reads each document once."""

    def make_planter(self, learner: Learner) -> Planter | None:
        """Return what plants features in documents, or None if there is no natural way."""
        return None

    def embed_documents(self, contents: Sequence[Document], encoder: str, folder: Path) -> Array:
        """Return the encoder's own vector for each document, for the baseline without a crowd."""
        texts = list(map(str, contents))
        return embed_with_cache(texts, model=locate_encoder(encoder, folder), unit="document")

    @abstractmethod
    def can_scale_features(self, estimator: Any) -> bool:
        """Return whether a feature of this model can count in part, as `focus` needs."""

    @abstractmethod
    def recognises(self, documents: Any) -> bool:
        """Return whether documents that were given to `explain` are plainly of this kind."""

    def has_built(self, classifier: Classifier) -> bool:
        """Return whether a model shows that its documents are of this kind, whatever their look."""
        return False

    @abstractmethod
    def make_perturber(self, classifier: Classifier, documents: Any, train: Any) -> Perturber:
        """Return the quickest faithful way to perturb these documents for this classifier.

        Args:
            classifier: The model to explain.
            documents: The documents to explain.
            train: The model's training documents, or None if the caller gave none.
        """

    # Showing

    @abstractmethod
    def choose_wording(self, wording: Wording) -> ModalityWording:
        """Return the study's wording for this kind of documents."""

    @abstractmethod
    def show(self, document: Any, features: Collection[str], *, can_add: bool = False) -> object:
        """Return what the template's macros need to show a document with these features marked.

        With `can_add`, the macro `document` also lets a worker tap those of `offer_features`.
        """

    @abstractmethod
    def list_features(self, document: Any) -> Collection[str]:
        """Return every feature that a document has, whether or not a model knows it."""

    @abstractmethod
    def offer_features(self, document: Any, features: Collection[str]) -> list[str]:
        """Return the document's features beside these that a worker can add, in a menu's order.

        For a very long document, this is only as many as a page can bear.
        """

    # Checking a study before it starts

    @abstractmethod
    def is_empty(self, content: Document) -> bool:
        """Return whether a document has no feature at all."""

    @abstractmethod
    def read_visible_text(self, content: Document) -> str:
        """Return the text that workers would see in a document, to search it for personal data."""

    @abstractmethod
    def describe_overlap(self, learner: Learner, split: str) -> str | None:
        """Return a clause on how much of a held-out split the training features cover, if any."""

    @abstractmethod
    def find_shortcuts(self, learner: Learner, features: Sequence[str]) -> Shortcuts:
        """Return those of the features that look accidental in the training documents."""
