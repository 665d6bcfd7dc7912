"""The methods paragraph on the workers: who they were, and what really became of them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from statistics import median

import pandas as pd

from crowdclean.analysis.funnel import CONSENTED, IN_USE, JOINED, PASSED, SENT, SENT_OR_SAVED
from crowdclean.analysis.people import list_people
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import join_with_and
from crowdclean.core.notes import write_count
from crowdclean.core.states import ModelState
from crowdclean.report.paper.rounds_together import describe_rounds
from crowdclean.settings import Chat, Recruitment, Simulate
from crowdclean.settings.staffing import count_most_tasks, keeps_to_one_arm

_PLATFORMS = {"prolific": "on Prolific", "sona": "through SONA", "connect": "on Connect"}
_SENDING = {SENT: "sent a task", SENT_OR_SAVED: "sent a task or had saved marks when a round ended"}
_STEPS = {CONSENTED: "consented", PASSED: "passed the quiz", **_SENDING}


def describe_dates(snapshot: Snapshot) -> str:
    """Return a clause on the days on which people came, or nothing if nobody has."""
    arrivals = [worker.joined_at for worker in snapshot.workers.values()]
    if not arrivals:
        return ""
    if not snapshot.is_dated:
        return " [give the dates]"
    first = _write_date(min(arrivals))
    last = _write_date(max(arrivals))
    return f", and came on {first}" if first == last else f", and came from {first} to {last}"


def describe_crowd(snapshot: Snapshot, dates: str) -> Iterator[str]:
    """Yield sentences on where the workers came from and, for people, on their pay."""
    if chat := snapshot.study.chat:
        yield _describe_chat(chat)
    elif snapshot.study.simulated:
        yield from _describe_simulation(snapshot)
    else:
        yield from _describe_recruitment(snapshot, dates)


def _describe_chat(chat: Chat) -> str:
    details = [f"{name} = {value}" for name, value in chat.options.items()]
    if chat.personas:
        details.append(f"{write_count(len(chat.personas), 'persona')}, given out by lot")
    model = f"“{chat.model}” ({'; '.join(details)})" if details else f"“{chat.model}”"
    return (
        f"No people took part: these were model workers, played by the language model {model}, "
        f"which was asked again up to {write_count(chat.retries, 'time')} if a reply was malformed."
    )


def _describe_simulation(snapshot: Snapshot) -> Iterator[str]:
    yield "No people took part: the workers were simulated."
    arms_by_crowd: dict[str, list[str]] = {}
    for arm in snapshot.settings.arm:
        crowd = _describe_habits(snapshot.settings.for_arm(arm.name).simulate, snapshot)
        arms_by_crowd.setdefault(crowd, []).append(f"“{arm.name}”")
    for crowd, arms in arms_by_crowd.items():
        who = "They" if len(arms_by_crowd) == 1 else f"Those of {join_with_and(arms)}"
        yield f"{who} {crowd}."


def _describe_habits(crowd: Simulate, snapshot: Snapshot) -> str:
    features = f"{snapshot.modality.feature_noun}s"
    known = f"the model's own strongest {features}, which only rehearses the design,"
    if crowd.relevant:
        known = f"the {features} on a list"
    elif crowd.masks in snapshot.lists:
        known = f"the {features} inside given masks"
    way = f"took {known} to be relevant"
    if rule := snapshot.task_kind.simulated_rule:
        way = f"followed a rule that only rehearses the design ({rule})"
    habits = f"{way}, with an error rate of {100 * crowd.error:.4g}%"
    others = []
    for name, value in crowd.model_dump(exclude={"error"}, exclude_defaults=True).items():
        if isinstance(value, int | float):
            others.append(f"{name} = {value:g}")
    return f"{habits} ({', '.join(others)})" if others else habits


def _describe_recruitment(snapshot: Snapshot, dates: str) -> Iterator[str]:
    recruitment = snapshot.settings.recruitment
    yield f"People were recruited {_name_source(recruitment)}{dates}."
    if recruitment.reward:
        yield (
            f"Each was offered {recruitment.reward:.2f} [currency] for an expected "
            f"{recruitment.minutes:g} minutes."
        )
    else:
        yield "[State any pay or credit: the study's settings record none.]"


def _name_source(recruitment: Recruitment) -> str:
    if recruitment.platform in _PLATFORMS:
        return _PLATFORMS[recruitment.platform]
    if recruitment.participants:
        return "with personal links"
    if recruitment.id_parameter:
        return "with a link that carried their id"
    return "with an open link, which tells them apart only by their browser"


def _write_date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def describe_procedure(snapshot: Snapshot) -> Iterator[str]:
    """Yield sentences on the checks, the questions, and how many tasks one worker could do."""
    settings = snapshot.settings
    crowd = settings.crowd
    most_tasks = count_most_tasks(settings.arm, crowd)
    if crowd.together:
        yield from describe_rounds(snapshot)
    elif most_tasks == 1:
        yield "A worker did at most one task."
    elif len(settings.arm) == 1:
        yield f"A worker did at most {most_tasks} tasks."
    else:
        arms = "all in one arm" if keeps_to_one_arm(settings.arm, crowd) else "in any of the arms"
        yield f"A worker did at most {most_tasks} tasks, {arms}."
    if most_tasks > 1 and crowd.same_path and snapshot.task_kind.retrains:
        yield "They could clean a model that descended from their own work."
    if settings.quiz and not snapshot.study.simulated:
        yield f"They had two tries at a quiz of {write_count(len(settings.quiz), 'question')}."
    if crowd.attention_checks:
        checks = write_count(crowd.attention_checks, "attention check")
        yield f"Each task had {checks}, and was not used after a wrong answer."
    if crowd.min_seconds and snapshot.is_timed:
        yield f"Work that took under {crowd.min_seconds:g} seconds was not used."
    for when in ("before", "after"):
        if questions := settings.list_questions(when):
            scales = sorted({question.scale for question in questions if question.scale})
            points = join_with_and(map(str, scales)) if scales else ""
            ratings = f", with ratings on {points} points" if scales else ""
            asked = write_count(len(questions), "question")
            yield f"{when.capitalize()} the task, the survey had {asked}{ratings}."


def describe_attrition(snapshot: Snapshot, funnel: pd.DataFrame) -> Iterator[str]:
    """Yield sentences on how many workers got how far, and on the exclusions."""
    reached = funnel[funnel["reached"]].groupby("step", sort=False)["n"].sum()
    if not reached[JOINED]:
        yield "No worker has joined."
        return
    told = _SENDING if snapshot.study.simulated else _STEPS
    steps = [f"{reached[step]:,} {words}" for step, words in told.items() if step in reached]
    in_use = f"{reached[IN_USE]:,} had work in the analysis"
    by_arm = funnel[funnel["reached"] & (funnel["step"] == IN_USE)]
    if len(by_arm) > 1:
        in_use += f" ({', '.join(f'{row.n:,} in “{row.arm}”' for row in by_arm.itertuples())})"
    joined = write_count(int(reached[JOINED]), "worker")
    yield f"Of {joined} who joined, {join_with_and([*steps, in_use])}."

    losses = funnel[~funnel["reached"]].groupby("reason", sort=False)["n"].sum()
    if len(losses):
        yield f"The others, by reason: {'; '.join(f'{why} ({n:,})' for why, n in losses.items())}."
    yield from _describe_exclusions(snapshot)
    yield from _describe_work(snapshot)


def _describe_exclusions(snapshot: Snapshot) -> Iterator[str]:
    n_excluded = sum(bool(worker.exclusion) for worker in snapshot.workers.values())
    if n_excluded:
        yield f"We excluded {write_count(n_excluded, 'worker')} by hand [give the reasons]."
    else:
        yield "No worker was excluded by hand."
    states = [model.state for model in snapshot.models.values()]
    if snapshot.task_kind.retrains and (n_discarded := states.count(ModelState.DISCARDED)):
        yield f"Exclusions, or undoing them, took out {write_count(n_discarded, 'model')}."
    if n_affected := len(snapshot.affected & snapshot.scores.keys()):
        yield f"An exclusion left a trace on {write_count(n_affected, 'model')} that we report."


def _describe_work(snapshot: Snapshot) -> Iterator[str]:
    shown = [task for person in list_people(snapshot) for task in person.tasks]
    seconds = [task.duration_seconds or 0 for task in shown if task.id in snapshot.used_ids]
    if not seconds:
        return
    sentence = f"The analysis rests on {write_count(len(seconds), 'task')}"
    if not snapshot.study.simulated:
        sentence += f", with a median time of {median(seconds) / 60:.1f} minutes"
    yield f"{sentence}."
