"""How many people reached each step from arrival to analysis, and why the others did not."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.people import Person, list_people
from crowdclean.analysis.work import Work
from crowdclean.core.states import Outcome, Stage, TaskState
from crowdclean.runner.submissions import TOO_FAST
from crowdclean.settings import Settings
from crowdclean.storage import TaskRecord, WorkerRecord

JOINED = "joined"
CONSENTED = "consented"
ANSWERED = "answered the first questions"
PASSED = "passed the quiz"
GOT_TASK = "got a task"
SENT = "sent it"
SENT_OR_SAVED = "sent it or saved marks"
IN_USE = "work in use"

_EXCLUDED = "excluded by the researcher"  # Their reason is free text, and may name someone.


class _Loss(NamedTuple):
    """The first step that someone has not reached, and why."""

    step: str
    reason: str


def list_steps(settings: Settings) -> list[str]:
    """Return the steps of a study in order."""
    steps = [JOINED, CONSENTED]
    if settings.list_questions("before"):
        steps.append(ANSWERED)
    if settings.quiz:
        steps.append(PASSED)
    return [*steps, GOT_TASK, name_sending(settings), IN_USE]


def name_sending(settings: Settings) -> str:
    """Return the step after "got a task". The end of a round together takes unsent marks too."""
    return SENT_OR_SAVED if settings.crowd.together else SENT


def tabulate_funnel(work: Work) -> pd.DataFrame:
    """Return, for each step, the number who `reached` it, and then those who did not by `reason`.

    A step's rows add up to the number who reached the step before. From "got a task" on, those
    with a task are counted by arm.
    """
    columns = ["step", "arm", "reached", "reason", "n"]
    if work.settings.is_open_ended:  # A team goes straight to its list.
        return pd.DataFrame(columns=columns).astype({"reached": bool})
    people = {person.worker.id: person for person in list_people(work)}
    steps = list_steps(work.settings)
    steps_by_arm = steps[steps.index(GOT_TASK) :]
    n_reached: Counter[tuple[str, str | None]] = Counter()
    n_lost: dict[str, Counter[tuple[str | None, str]]] = {step: Counter() for step in steps}
    for worker in work.workers.values():
        person = people.get(worker.id)
        loss = _find_late_loss(work, person) if person else _find_early_loss(work, worker)
        for step in steps:
            arm = person.arm if person and step in steps_by_arm else None
            if loss and loss.step == step:
                n_lost[step][arm, loss.reason] += 1
                break
            n_reached[step, arm] += 1

    arms = [arm.name for arm in work.settings.arm]
    rows: list[tuple[str, str | None, bool, str | None, int]] = []
    for step in steps:
        for arm in arms if step in steps_by_arm else [None]:
            rows.append((step, arm, True, None, n_reached[step, arm]))
        for (arm, reason), n in n_lost[step].most_common():
            rows.append((step, arm, False, reason, n))
    return pd.DataFrame(rows, columns=columns)


def _find_early_loss(work: Work, worker: WorkerRecord) -> _Loss:
    """Return where someone without a task stands. Nothing shows whether they are still reading."""
    after_instructions = PASSED if work.settings.quiz else GOT_TASK
    if worker.outcome is Outcome.DECLINED:
        return _Loss(CONSENTED, "declined")
    if worker.outcome is Outcome.QUIZ_FAILED:
        return _Loss(PASSED, "failed the quiz")
    if worker.outcome is Outcome.FULL and worker.waiting_since is None:
        return _Loss(CONSENTED, "no place on arrival")
    if worker.stage is Stage.CONSENT:
        return _Loss(CONSENTED, "no further than the consent page")
    if worker.stage is Stage.OPENING_SURVEY:
        return _Loss(ANSWERED, "no further than the questions")
    if worker.stage is Stage.INSTRUCTIONS:
        return _Loss(after_instructions, "no further than the instructions")
    if worker.stage is Stage.QUIZ:
        return _Loss(PASSED, "no further than the quiz")
    if worker.exclusion:
        return _Loss(GOT_TASK, _EXCLUDED)
    if worker.outcome is Outcome.FULL:
        return _Loss(GOT_TASK, "no free task")
    return _Loss(GOT_TASK, "no further than the queue")


def _find_late_loss(work: Work, person: Person) -> _Loss | None:
    if person.counted:
        return None
    sending = name_sending(work.settings)
    sent = [task for task in person.tasks if task.is_submitted]
    if person.worker.exclusion:
        return _Loss(IN_USE if sent else sending, _EXCLUDED)
    if sent:
        return _Loss(IN_USE, _explain_disuse(work, sent[0]))
    task = person.tasks[-1]
    if task.is_held(work.now):
        return _Loss(sending, "still holds the task")
    if task.was_cut_short:
        return _Loss(sending, "the round ended")
    return _Loss(sending, "the lease ended")


def _explain_disuse(work: Work, task: TaskRecord) -> str:
    """Return why work that was sent is not in use, in words that many people can share."""
    if task.state is TaskState.FAILED_CHECK:
        remark = task.remark or "failed a check"
        return "too fast" if remark.startswith(TOO_FAST) else remark
    if task.state is TaskState.ACCEPTED:
        return "its model was discarded"
    if work.settings.crowd.together:
        return "the round had ended"
    return "its slot had gone to other work"
