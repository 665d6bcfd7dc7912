"""What a study must be like for everyone to work at once."""

from collections.abc import Sequence

from crowdclean.settings.arm import Arm
from crowdclean.settings.crowd import Crowd
from crowdclean.settings.recruitment import Recruitment


def check_together(arms: Sequence[Arm], crowd: Crowd, recruitment: Recruitment) -> None:
    """Refuse the keys that cannot hold under `together`, or mean nothing without it.

    Raises:
        ValueError: The study has one. A validator turns that into a message.
    """
    if crowd.show_results:
        _check_showing(arms, crowd, recruitment)
    if not crowd.together:
        if crowd.round_minutes:
            raise ValueError("round_minutes needs together = true. Add it, or remove the timer.")
        return
    _check_arms(arms)
    _check_crowd(crowd)
    if recruitment.platform in ("prolific", "connect"):
        raise ValueError(
            f"together is for people who are there at one time, but on {recruitment.platform} they "
            "come one by one, and would wait unpaid. Remove together, or the platform."
        )


def _check_showing(arms: Sequence[Arm], crowd: Crowd, recruitment: Recruitment) -> None:
    if recruitment.is_paid:
        raise ValueError(
            "workers who get money or credit are never shown a score, because they might work "
            "towards it. Remove show_results, or the platform and the reward."
        )
    if not crowd.together:
        raise ValueError("show_results needs together = true. Add it, or remove show_results.")
    if any(arm.control for arm in arms):
        raise ValueError(
            "show_results would pass off a control's random vetoes as its workers' decision. "
            "Remove one of the two."
        )


def _check_arms(arms: Sequence[Arm]) -> None:
    if arms[0].task != "clean":
        raise ValueError(
            f"together is for rounds of cleaning, and a {arms[0].task} task has no rounds to move "
            "through. Remove together, and give the arms as many workers as may come."
        )
    if len({len(arm.branches) for arm in arms}) > 1:
        raise ValueError(
            "with together, all arms go through the rounds at once. "
            "Give their branches the same length."
        )
    if len({arm.workers for arm in arms}) > 1:
        raise ValueError(
            "with together, people are dealt evenly over all models. "
            "Give all arms the same workers."
        )


def _check_crowd(crowd: Crowd) -> None:
    if crowd.tasks != 1:
        raise ValueError("with together, everyone does one task in each round. Remove crowd.tasks.")
    if crowd.same_arm is False:
        raise ValueError("with together, people keep to their team. Remove crowd.same_arm.")
    if crowd.wait_minutes is not None:
        raise ValueError(
            "with together, people wait until the round ends, and nobody is sent away. "
            "Remove crowd.wait_minutes. To limit a round, set round_minutes."
        )
