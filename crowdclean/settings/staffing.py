"""How many people a design needs."""

import math
from collections.abc import Sequence

from crowdclean.settings.crowd import Crowd
from crowdclean.settings.design import Arm


def count_people(arms: Sequence[Arm], crowd: Crowd) -> int:
    """Return the fewest workers who can fill every slot."""
    n_slots = sum(arm.n_slots for arm in arms)
    return math.ceil(n_slots / crowd.tasks)
