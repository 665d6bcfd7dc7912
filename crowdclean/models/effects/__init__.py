"""What the crowd's decisions do to a model. An effect gives each feature a weight from 0 to 1."""

from collections.abc import Callable, Sequence

from crowdclean.core.votes import Decisions
from crowdclean.models.effects import focus, remove
from crowdclean.models.effects.relevance import Description
from crowdclean.models.effects.weighting import Weighting

__all__ = ["EFFECTS", "Description", "Weighting"]

# An effect is given the features, the decisions, and a function that describes the features. It
# calls that only if it needs to, because describing takes time.
EFFECTS: dict[str, Callable[[Sequence[str], Decisions, Callable[[], Description]], Weighting]] = {
    "remove": remove.weigh,
    "focus": focus.weigh,
}
