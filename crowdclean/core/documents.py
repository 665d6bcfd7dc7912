"""Labelled documents, and the splits that they come in."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from crowdclean.core.notes import Note

# A document itself: a text, a table's row with its cells as they were typed, or a picture's fields.
Document: TypeAlias = str | dict[str, str]

# What a study's features are, as JSON, if the documents alone do not say. Only pictures have any.
Definitions: TypeAlias = dict[str, Any]

# The names of the two splits that every study has.
TRAIN = "train"
TEST = "test"

# The split of documents from the real world that have no labels, in a study that has some.
UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class Split:
    """Labelled documents, in the order in which they were read.

    Attributes:
        ids: Each document's id, which is unique within the split.
        contents: Each document's text or row.
        labels: Each document's true class, or an empty string if it is unlabelled.
    """

    ids: tuple[str, ...]
    contents: tuple[Document, ...]
    labels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int]) -> "Split":
        """Return the documents at these positions, in the order given."""
        return Split(
            ids=tuple(self.ids[row] for row in rows),
            contents=tuple(self.contents[row] for row in rows),
            labels=tuple(self.labels[row] for row in rows),
        )


@dataclass(frozen=True)
class Dataset:
    """Everything that a study reads from files.

    Attributes:
        train: The training documents.
        held_out: The splits that score the models: "test" first, then those out of domain.
        gold_train: The training documents of the gold standards that have their own, by name.
        lists: The entries of each list of words or people, by its file's name in the study file.
        n_leaked: For each held-out split, the number of documents that were left out of it
            because they are also in the training data.
        definitions: What the modality's `define_features` found in the training documents.
        notes: What `check` says about how the files were read. They are not stored.
        unlabelled: Documents from the real world, which every model answers and none learns from.
    """

    train: Split
    held_out: dict[str, Split]
    gold_train: dict[str, Split] = field(default_factory=dict)
    lists: dict[str, tuple[str, ...]] = field(default_factory=dict)
    n_leaked: dict[str, int] = field(default_factory=dict)
    definitions: Definitions = field(default_factory=dict, repr=False)
    notes: tuple[Note, ...] = field(default=(), compare=False)
    unlabelled: Split | None = None

    @property
    def predicted(self) -> dict[str, Split]:
        """The splits that every model answers: the held-out ones, and any unlabelled documents."""
        if self.unlabelled is None:
            return self.held_out
        return self.held_out | {UNLABELLED: self.unlabelled}

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels of the training documents, sorted."""
        return tuple(sorted(set(self.train.labels)))


def identify(content: Document) -> bytes:
    """Return a key that all copies of a document share, whatever their case and spacing."""
    if isinstance(content, dict):  # JSON would escape line breaks and most alphabets' capitals.
        content = {name: " ".join(cell.lower().split()) for name, cell in content.items()}
    return hash_document(content)


def hash_document(content: Document) -> bytes:
    """Return the hash from which a document's lot is drawn. Seeded splits rest on its value."""
    text = content if isinstance(content, str) else json.dumps(content)
    words = text.lower().encode().split()
    return hashlib.sha1(b" ".join(words), usedforsecurity=False).digest()
