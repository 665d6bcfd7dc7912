"""What a study will take in tasks, workers, time and money."""

from collections.abc import Iterator

from crowdclean.core.notes import write_count
from crowdclean.settings import Recruitment, Settings
from crowdclean.settings.staffing import count_fewest_people, count_most_tasks
from crowdclean.study.check.findings import Finding, make_warning
from crowdclean.tasks import get_task_kind

# Prolific's rates in pounds. The recommended one is assumed for a study that names no reward.
_RECOMMENDED_HOURLY_PAY = 9.0
_MIN_HOURLY_PAY = 6


def estimate_effort(settings: Settings) -> list[Finding]:
    """Return any warnings about the pay, the budget and the arms' size, and then the totals."""
    if settings.is_open_ended:
        return [Finding("One team marks the list for as long as it likes. Nobody is recruited.")]
    reward = choose_reward(settings.recruitment)
    if settings.crowd.together:
        return [*_check_money(settings, reward), *_check_paths(settings), *_describe_room(settings)]
    return [
        *_check_money(settings, reward),
        *_check_paths(settings),
        _describe_totals(settings, reward),
        *_describe_sharing(settings),
    ]


def choose_reward(recruitment: Recruitment) -> float:
    """Return the pay for one person: the study's reward, or else the recommended one."""
    return recruitment.reward or _RECOMMENDED_HOURLY_PAY * recruitment.minutes / 60


def _check_money(settings: Settings, reward: float) -> Iterator[Finding]:
    hourly_pay = 60 * reward / settings.recruitment.minutes
    if hourly_pay < _MIN_HOURLY_PAY:
        yield make_warning(
            f"The reward is {hourly_pay:.2f} an hour, "
            "which is under Prolific's minimum of £6 or $8."
        )
    budget = settings.recruitment.budget
    if budget and budget < settings.n_people * reward:
        yield make_warning(
            f"The budget of {budget:,.2f} does not cover the rewards, "
            "so recruiting would stop early."
        )


def _check_paths(settings: Settings) -> Iterator[Finding]:
    if not get_task_kind(settings).retrains:
        return
    for arm in settings.arm:
        if arm.branches[0] == 1:
            yield make_warning(
                f"The arm {arm.name!r} has one first-round path, which cannot support a claim. "
                "Raise branches[0]."
            )


def _describe_totals(settings: Settings, reward: float) -> Finding:
    n_people = settings.n_people
    minutes = settings.recruitment.minutes
    time = f"{write_count(round(n_people * minutes), 'minute')} at {minutes:g} each"
    cost = f"{n_people * reward:,.2f} at {reward:.2f} each"
    if not settings.recruitment.reward:
        cost += f" ({_RECOMMENDED_HOURLY_PAY:.2f} an hour; set reward under [recruitment])"
    return Finding(
        f"{write_count(settings.n_slots, 'task')}: {write_count(n_people, 'worker')}, {time}, "
        f"and a cost of {cost}, before the platform's fees."
    )


def _describe_room(settings: Settings) -> Iterator[Finding]:
    """Say what rounds in which everyone works at once will take."""
    rounds = write_count(settings.n_rounds, "round")
    ending = "You end each one, on the dashboard or with `crowdclean next`."
    if minutes := settings.crowd.round_minutes:
        ending = f"The timer gives them {minutes * settings.n_rounds:g} minutes in all."
    yield Finding(f"{rounds} with whoever is there. {ending}")

    n_teams = sum(arm.n_models[-1] for arm in settings.arm)
    text = f"Any number can take part, in {write_count(n_teams, 'team')}."
    text += f" A simulation has {write_count(settings.n_people, 'worker')}"
    if reward := settings.recruitment.reward:
        text += f", and as many people would cost {settings.n_people * reward:,.2f}"
    yield Finding(f"{text}.")
    if minutes and 60 * minutes <= settings.crowd.min_seconds:
        yield make_warning(
            "A round ends before min_seconds have passed, so no task that is sent would be used. "
            "Raise round_minutes."
        )


def _describe_sharing(settings: Settings) -> Iterator[Finding]:
    """Say what the number of workers rests on, if one person may do several tasks."""
    if settings.crowd.tasks == 1:
        return
    n_tasks = count_most_tasks(settings.arm, settings.crowd)
    if n_tasks < settings.crowd.tasks:
        yield Finding(
            f"tasks is {settings.crowd.tasks}, but the design leaves one person at most {n_tasks}."
        )
    if n_tasks == 1:
        return
    text = "That many workers are enough in any order, if each does all the tasks they are offered."
    n_fewest = count_fewest_people(settings.arm, settings.crowd)
    if n_fewest < settings.n_people:
        text += f" Fewer may do, but never fewer than {n_fewest:,}."
    if not settings.crowd.same_path:
        text += " Tasks that come out identical need different people."
    yield Finding(text)
