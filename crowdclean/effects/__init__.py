"""What the crowd's judgements do to a model: each effect gives every feature a weight from 0 to 1."""

from collections.abc import Callable, Sequence

from crowdclean.effects import focus, remove
from crowdclean.effects.weighting import Weighting
from crowdclean.records import Array, Judgements

__all__ = ["EFFECTS", "Weighting"]

# From the features, the judgements, and a way to get each feature's description if that is needed.
EFFECTS: dict[str, Callable[[Sequence[str], Judgements, Callable[[], list[Array]]], Weighting]] = {
    "remove": remove.weigh,
    "focus": focus.weigh,
}
