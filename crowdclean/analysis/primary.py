"""The few comparisons on which a study's headline rests.

They follow from the design alone, which is frozen when the study starts. So nobody can choose
them after seeing a result. Each answers one of four questions about accuracy on the main split:
did cleaning help, which arm won, was the gold standard reached, and was a crowd needed?
"""

from itertools import combinations
from typing import NamedTuple

from crowdclean.core.names import is_added_later
from crowdclean.core.values import ORIGINAL, UNCLEANED
from crowdclean.settings import Arm, Settings
from crowdclean.settings.arm_models import name_reset


class Comparison(NamedTuple):
    """One round of an arm, and what it is set against.

    Attributes:
        arm: The arm's name.
        round: The round.
        kind: "start", "gold", "arm" or "baseline".
        against: "uncleaned", or the name of the gold standard, the other arm or the baseline.
    """

    arm: str
    round: int
    kind: str
    against: str


def plan_primary(settings: Settings) -> list[Comparison]:
    """Return the primary comparisons. An arm with a single path allows no test, and has none.

    Each arm's last round is set against its uncleaned model, the first gold standard and the
    baselines. Two arms are compared in the last round that both have.
    """
    arms = [arm for arm in settings.arm if arm.n_children[0] > 1]
    planned = []
    for arm in arms:
        for kind, against in _list_references(settings, arm):
            planned.append(Comparison(arm.name, len(arm.branches), kind, against))
    for earlier, later in combinations(arms, 2):
        planned.append(_pair_arms(earlier, later))
    return planned


def _list_references(settings: Settings, arm: Arm) -> list[tuple[str, str]]:
    references = [("start", UNCLEANED)]
    for gold in settings.gold:
        if is_added_later(gold.name):
            continue
        if gold.accuracy is None or settings.main_split in settings.get_published_accuracy(gold):
            references.append(("gold", gold.name))
            break
    references.append(("baseline", name_reset(settings, arm.name)))
    if settings.encoder:
        references.append(("baseline", settings.encoder_baseline))
    if settings.main_split in settings.original_splits:
        references.append(("baseline", ORIGINAL))
    return references


def _pair_arms(earlier: Arm, later: Arm) -> Comparison:
    last_shared_round = min(len(earlier.branches), len(later.branches))
    return Comparison(later.name, last_shared_round, "arm", earlier.name)
