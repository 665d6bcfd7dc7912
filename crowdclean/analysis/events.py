"""What the researcher did while a study ran, as a table that may be passed on."""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pandas as pd

from crowdclean.analysis.work import Work
from crowdclean.settings import Settings
from crowdclean.storage import Event, EventKind


class _EventRow(NamedTuple):
    time: str | None
    hour: int
    event: str
    worker: str | None
    details: str | None


def tabulate_events(work: Work) -> pd.DataFrame:
    """Return the events, oldest first. They hold no secret and no participant's id."""
    rows = []
    for event in work.events:
        time = None
        if work.is_dated:
            time = datetime.fromtimestamp(event.happened_at, UTC).isoformat(timespec="seconds")
        hour = int((event.happened_at - work.study.started_at) // 3600)
        worker = None
        if event.worker_id is not None:
            worker = work.workers[event.worker_id].name
        details = _describe_details(event, work.settings)
        rows.append(_EventRow(time, hour, event.kind.value, worker, details))
    return pd.DataFrame(rows, columns=_EventRow._fields)


def _describe_details(event: Event, settings: Settings) -> str | None:
    """Name each detail that is shown, so that one which is added later stays private."""
    details = event.details
    if event.kind is EventKind.CHANGED_STATE:
        return str(details["state"])
    if event.kind is EventKind.CHANGED_SETTING:
        return _describe_change(details["key"], details["old"], details["new"])
    if event.kind is EventKind.EXCLUDED:
        if settings.crowd.together or settings.is_open_ended:  # These have nothing to regrow.
            return str(details["reason"])
        slots = "with regrowing" if details["regrow"] else "without regrowing"
        return f"{details['reason']} ({slots})"
    if event.kind is EventKind.STARTED_ROUND:
        return f"round {details['round']}"
    if event.kind is EventKind.STOPPED_TIMER and details.get("by_restart"):
        return f"round {details['round']} got its whole time again, because the server restarted"
    if event.kind is EventKind.STOPPED_TIMER:
        return f"round {details['round']} had no work when its time ran out, and stayed open"
    if event.kind is EventKind.ENDED_ROUND:
        who = "timer" if details["by_timer"] else "researcher"
        return f"round {details['round']}, by the {who}"
    if event.kind is EventKind.ASKED_MODEL:
        return (
            f"calls: {details['n_calls']}; replies: {details['n_replies']}, "
            f"of which stored before: {details['n_stored']}, malformed: {details['n_malformed']}; "
            f"pages given up: {details['n_given_up']}"
        )
    return None


def _describe_change(key: str, old: Any, new: Any) -> str:
    # The texts of this section include completion codes, credit tokens and participants' names.
    is_numeric = all(isinstance(value, int | float | None) for value in (old, new))
    if key.startswith("recruitment") and not is_numeric:
        return key
    old_text, new_text = (json.dumps(value, ensure_ascii=False) for value in (old, new))
    return f"{key}: from {old_text} to {new_text}"
