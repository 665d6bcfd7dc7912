"""What the crowd's decisions do to a model. An effect gives each feature a weight from 0 to 1."""

from collections.abc import Callable, Sequence

from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions
from crowdclean.models.effects import focus, remove
from crowdclean.models.effects.weighting import Weighting

__all__ = ["EFFECTS", "Weighting"]

# From the features, the decisions, and a way to get each feature's description if that is needed.
EFFECTS: dict[str, Callable[[Sequence[str], Decisions, Callable[[], list[Array]]], Weighting]] = {
    "remove": remove.weigh,
    "focus": focus.weigh,
}
