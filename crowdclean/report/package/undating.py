"""Records without the dates by which a platform's logs could be matched to workers.

One shift for the whole study would keep the pattern of arrivals, which matches just as well. So
each task gets a clock of its own, which starts at 0. The time 0 also stands for "now".
"""

from dataclasses import replace

from crowdclean.core.states import TaskState
from crowdclean.storage import Event, TaskRecord, WorkerRecord

_HOUR_SECONDS = 3600


def undate_task(task: TaskRecord, now: float) -> TaskRecord:
    """Return the task with its times counted from when it was given."""
    start = task.leased_at
    is_overdue = task.state is TaskState.LEASED and not task.is_held(now)
    return replace(
        task,
        state=TaskState.EXPIRED if is_overdue else task.state,
        leased_at=0.0,
        expires_at=task.expires_at - start,
        parts_sent_at=[time - start for time in task.parts_sent_at],
        submitted_at=None if task.submitted_at is None else task.submitted_at - start,
    )


def undate_worker(worker: WorkerRecord) -> WorkerRecord:
    """Return the worker with no times. Whether they waited is kept, since the funnel tells it."""
    return replace(
        worker,
        joined_at=0.0,
        waiting_since=None if worker.waiting_since is None else 0.0,
        seen_waiting_at=None,
        turned_away_at=None,
        readmitted_until=None,
        approved_at=None,
    )


def undate_event(event: Event, started_at: float) -> Event:
    """Return the event with its time in whole hours from the study's start."""
    n_hours = (event.happened_at - started_at) // _HOUR_SECONDS
    return replace(event, happened_at=n_hours * _HOUR_SECONDS)
