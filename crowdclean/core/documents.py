"""Labelled documents, and the splits that they come in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

Content: TypeAlias = str | dict[str, str]  # A text, or a table's row with its cells as typed.


TRAIN = "train"


TEST = "test"


@dataclass(frozen=True)
class Split:
    """Labelled documents, in the order in which they were read."""

    ids: tuple[str, ...]
    contents: tuple[Content, ...]
    labels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int]) -> "Split":
        """The documents at these positions."""
        return Split(
            tuple(self.ids[row] for row in rows),
            tuple(self.contents[row] for row in rows),
            tuple(self.labels[row] for row in rows),
        )


@dataclass(frozen=True)
class Dataset:
    """Everything that a study reads from files."""

    train: Split
    held_out: dict[str, Split]  # "test" first, then the out-of-domain sets.
    gold_train: dict[str, Split] = field(default_factory=dict)  # By gold name.
    lists: dict[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # By the path in the study file.
    n_leaked: dict[str, int] = field(
        default_factory=dict
    )  # Training documents left out of each held-out set.

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.train.labels)))
