"""When each section of a task first came into view, as the page's script reports it.

The script adds a value such as "1/3/42.5" to a field of the draft: in part 1, section 3 came into
view 42.5 seconds after the task was given. The field stays in the draft once the task is sent.
"""

import re
from collections.abc import Mapping, Sequence

VIEWED = "viewed"  # The field.

_VIEW = re.compile(r"(\d{1,3})/(\d{1,4})/(\d{1,9}(?:\.\d{1,3})?)", re.ASCII)
_SLACK_SECONDS = 1  # The script counts with the device's clock.


def keep_views(draft: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Return what stays of a draft once its answers are stored: its views, and no other text."""
    views = list(filter(_VIEW.fullmatch, draft.get(VIEWED, ())))
    return {VIEWED: views} if views else {}


def read_views(
    draft: Mapping[str, Sequence[str]], open_seconds: float
) -> dict[tuple[int, int], float]:
    """Return the seconds until each section's first view, by part and section, both from 1.

    A time is left out if it cannot be true of a task that was open for `open_seconds`.
    """
    views: dict[tuple[int, int], float] = {}
    for match in filter(None, map(_VIEW.fullmatch, draft.get(VIEWED, ()))):
        place = (int(match[1]), int(match[2]))
        seconds = float(match[3])
        if seconds <= open_seconds + _SLACK_SECONDS:
            views[place] = min(seconds, views.get(place, seconds))  # Two windows may report it.
    return views
