"""A stored model: one of an arm's tree, a gold standard or a baseline."""

from dataclasses import dataclass
from typing import TypeAlias

from crowdclean.core.states import ModelState


@dataclass(frozen=True)
class _Trainable:
    """What the queue of models to be trained knows of each.

    Attributes:
        id: Its key in the database.
        state: How far it has come.
        version: Raised whenever its votes change, so that a stale result is not saved.
        claimed_until: When a trainer's claim on it lapses, in seconds.
        error: Why its training failed, if it did.
        training_id: Its training, if it is grown. Otherwise this may be one that it had before.
    """

    id: int
    state: ModelState
    version: int
    claimed_until: float
    error: str | None
    training_id: int | None


@dataclass(frozen=True)
class ArmModel(_Trainable):
    """A classifier retrained after one round of votes. It inherits the votes of its ancestors.

    Attributes:
        arm: The name of its arm.
        path: The child taken in each round on the way to it, such as "3.1.2". The root's is empty.
        edition: How many discarded models had this path before.
        round: Its depth in the tree. The root is round 0.
        parent_id: The id of its parent, or None for the root.
        shown_training_id: The training of its parent from which its task content was made.
    """

    arm: str
    path: str
    edition: int
    round: int
    parent_id: int | None
    shown_training_id: int | None

    @property
    def name(self) -> str:
        """What tables and commands call it, such as "crowd/3.1.2"."""
        name = f"{self.arm}/{self.path or 0}"
        if self.edition:
            return f"{name}~{self.edition}"
        return name

    @property
    def steps(self) -> tuple[int, ...]:
        """Its path as numbers."""
        if not self.path:
            return ()
        return tuple(map(int, self.path.split(".")))

    def descends_from(self, other: "ArmModel") -> bool:
        """Return whether `other` is this model or one of its ancestors."""
        return self.arm == other.arm and self.steps[: other.round] == other.steps


@dataclass(frozen=True)
class GoldModel(_Trainable):
    """The model of a gold standard. It has no workers and no children.

    Attributes:
        gold: The gold standard's name in the study file.
    """

    gold: str

    @property
    def name(self) -> str:
        """What tables and commands call it, such as "gold/topic words"."""
        return f"gold/{self.gold}"


@dataclass(frozen=True)
class BaselineModel(_Trainable):
    """A baseline that has to be trained. It uses no votes, and has no workers and no children.

    Attributes:
        baseline: The baseline's name, such as "sentence embeddings".
    """

    baseline: str

    @property
    def name(self) -> str:
        """What messages call it, such as "baseline/sentence embeddings"."""
        return f"baseline/{self.baseline}"


ModelRecord: TypeAlias = ArmModel | GoldModel | BaselineModel
