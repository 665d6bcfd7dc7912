"""How many people a design needs, how much each can do, and how long they may have to wait."""

import math
from collections.abc import Sequence

from crowdclean.settings.arm import Arm
from crowdclean.settings.crowd import Crowd
from crowdclean.settings.recruitment import Recruitment

_TRAINING_MINUTES = 2  # Allowed for the next task to be prepared.

# The keys of an arm that make no difference to what a task shows. `can_endorse` speaks for `marks`.
_UNSEEN_KEYS = {
    "name",
    "branches",
    "workers",
    "aggregate",
    "effect",
    "marks",
    "embeddings",
    "weigh_documents",
    "control",
    "simulate",
}


def keeps_to_one_arm(arms: Sequence[Arm], crowd: Crowd) -> bool:
    """Return whether a person stays in the arm of their first task.

    What one arm has shown them cannot be unlearnt. So by default they move only between cleaning
    arms that differ in nothing but their size and what becomes of the votes.
    """
    if len(arms) == 1:
        return False
    if crowd.together:
        return True
    if crowd.same_arm is not None:
        return crowd.same_arm
    if not arms[0].pools_answers:
        return True
    first, *others = map(_select_seen_keys, arms)
    return any(keys != first for keys in others)


def _select_seen_keys(arm: Arm) -> dict[str, object]:
    return arm.model_dump(exclude=_UNSEEN_KEYS) | {"can_endorse": arm.can_endorse}


def count_people(arms: Sequence[Arm], crowd: Crowd) -> int:
    """Return a number of workers who fill every slot, in whatever order they come.

    Each is taken to do all the tasks that they are offered. A slot then stays free only if
    everybody is either barred from it, which takes one earlier task, or has done `crowd.tasks`
    others. This is one more than the most people of whom that can be true.

    With `together`, any number will do. This is then the number that gives each team its `workers`.
    """
    if crowd.together:
        return sum(arm.n_models[1] for arm in arms) * size_first_teams(arms)
    if keeps_to_one_arm(arms, crowd):
        # At worst, each slot of the other arms has gone to a person of its own.
        n_spared = min(arm.n_slots - count_people([arm], crowd) for arm in arms)
        return sum(arm.n_slots for arm in arms) - n_spared
    n_barred = max(_count_barred(arm, arms, crowd) for arm in arms)
    if crowd.tasks >= _count_compatible_tasks(arms, crowd):
        return n_barred + 1
    n_other_slots = sum(arm.n_slots for arm in arms) - n_barred - 1
    return n_barred + n_other_slots // crowd.tasks + 1


def size_first_teams(arms: Sequence[Arm]) -> int:
    """Return the size of a first-round team that leaves `workers` in each team that it becomes."""
    return max(arm.workers * math.prod(arm.branches[1:]) for arm in arms)


def count_fewest_people(arms: Sequence[Arm], crowd: Crowd) -> int:
    """Return a number of workers below which no order of coming fills every slot."""
    if crowd.together:
        return count_people(arms, crowd)
    if keeps_to_one_arm(arms, crowd):
        return sum(count_fewest_people([arm], crowd) for arm in arms)
    n_slots = sum(arm.n_slots for arm in arms)
    n_rivals = max(_count_rival_slots(arm, crowd) for arm in arms)
    return max(n_rivals, math.ceil(n_slots / count_most_tasks(arms, crowd)))


def count_most_tasks(arms: Sequence[Arm], crowd: Crowd) -> int:
    """Return the most tasks that one person can do: `crowd.tasks`, if the design has room."""
    if crowd.together:
        return len(arms[0].branches)
    if keeps_to_one_arm(arms, crowd):
        return max(count_most_tasks([arm], crowd) for arm in arms)
    return min(crowd.tasks, _count_compatible_tasks(arms, crowd))


def choose_wait_minutes(arms: Sequence[Arm], crowd: Crowd, recruitment: Recruitment) -> float:
    """Return how long a worker waits for a slot at most.

    By default that is long enough for people who all come at once: the last of them wait for
    every earlier round at half the expected speed, and for one abandoned lease to run out.
    Prolific's API lets people in round by round, so there only the lease counts.
    """
    if crowd.wait_minutes is not None:
        return crowd.wait_minutes
    minutes = crowd.lease_minutes + _TRAINING_MINUTES
    if recruitment.budget:
        return minutes
    n_rounds = max(len(arm.branches) for arm in arms)
    return minutes + (n_rounds - 1) * 2 * recruitment.minutes


def _count_compatible_tasks(arms: Sequence[Arm], crowd: Crowd) -> int:
    """Return the most tasks that the rules on paths leave to one person."""
    n_tasks = 0
    for arm in arms:
        if not arm.pools_answers:
            n_tasks += 1
        elif crowd.same_path:
            n_tasks += sum(arm.n_models[1:])
        else:
            n_tasks += arm.n_models[-1]
    return n_tasks


def _count_rival_slots(arm: Arm, crowd: Crowd) -> int:
    """Return the most slots of an arm that must all go to different people."""
    if not arm.pools_answers:
        return arm.n_slots
    if crowd.same_path:
        return arm.workers
    return arm.workers * len(arm.branches)


def _count_barred(arm: Arm, arms: Sequence[Arm], crowd: Crowd) -> int:
    """Return the most people whom their earlier tasks can bar from one slot of this arm.

    In round 1, arms that show a model in the same way may show the very same task.
    """
    n_rivals = _count_rival_slots(arm, crowd)
    like_arms = [other for other in arms if _describe_display(other) == _describe_display(arm)]
    if not arm.pools_answers:
        n_rivals += len(like_arms) - 1
    elif not crowd.same_path:
        n_rivals = max(n_rivals, sum(other.workers for other in like_arms))
    return n_rivals - 1


def _describe_display(arm: Arm) -> tuple[object, ...]:
    return arm.explainer, arm.documents, arm.words, arm.show, arm.can_endorse, arm.compare
