"""A task's draft, and how the work of several open pages is merged into it.

A page never replaces the draft. It only switches values of its form on or off, and for each value
the latest change wins. So an old page, or a request that comes late or twice, undoes nothing.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from crowdclean.core.views import VIEWED
from crowdclean.tasks.kind import Form

# The fields that say how far a worker has come, and not what they think.
PROGRESS_FIELDS = ("step", "seen", VIEWED)


class Change(NamedTuple):
    """One value of one form field, switched on or off.

    Attributes:
        field: The field's name, such as "veto".
        value: The value, such as a word.
        is_on: Whether the field has the value from now on.
        time_ms: When it happened. It is later than every change that its page knew of.
    """

    field: str
    value: str
    is_on: bool
    time_ms: int


class Origin(NamedTuple):
    """The page that a whole form comes from.

    Attributes:
        page: A name that no other page has.
        base: The draft's fields as that page last saw them.
    """

    page: str
    base: Form


@dataclass(frozen=True)
class Draft:
    """The work on a task that has not been sent yet.

    Attributes:
        fields: The values of each form field.
        times_ms: When each value was last changed, by field and value.
        page: The page whose whole form this draft is, if there is one.
        was_merged: Whether the latest form lacked work that the draft already had.
    """

    fields: dict[str, list[str]] = field(default_factory=dict)
    times_ms: dict[str, dict[str, int]] = field(default_factory=dict)
    page: str = ""
    was_merged: bool = False

    @classmethod
    def load(cls, stored: Form) -> Self:
        """Return the draft in a task's column `draft`."""
        fields = {name: list(values) for name, values in stored.items()}
        (history,) = fields.pop("history", ["{}"])
        return cls(fields, **json.loads(history))

    def dump(self) -> dict[str, list[str]]:
        """Return the value for a task's column `draft`."""
        history = {"times_ms": self.times_ms, "page": self.page, "was_merged": self.was_merged}
        return self.fields | {"history": [json.dumps(history)]}

    @property
    def latest_time_ms(self) -> int:
        """The time of the latest change, or 0 if there was none."""
        return max((max(times.values()) for times in self.times_ms.values()), default=0)

    def apply(self, changes: Iterable[Change]) -> "Draft":
        """Return the draft with those of the changes that no later one has overtaken."""
        values = {name: set(given) for name, given in self.fields.items()}
        times_ms = {name: dict(times) for name, times in self.times_ms.items()}
        for name, value, is_on, time_ms in changes:
            if time_ms <= times_ms.get(name, {}).get(value, -1):
                continue
            times_ms.setdefault(name, {})[value] = time_ms
            if is_on:
                values.setdefault(name, set()).add(value)
            else:
                values.setdefault(name, set()).discard(value)
        fields = {name: sorted(given) for name, given in values.items() if given}
        return Draft(fields, times_ms)

    def merge(self, form: Form, origin: Origin | None, now: float) -> "Draft":
        """Return the draft with what a whole form has changed since its page was shown.

        Args:
            form: The form's fields.
            origin: Its page. A form without one takes the place of the draft.
            now: The time in seconds.
        """
        if origin is None or origin.page == self.page:
            base: Form = self.fields
        else:
            base = origin.base
        time_ms = max(round(1000 * now), self.latest_time_ms + 1)
        merged = self.apply(_list_changes(base, form, time_ms))

        has_other_work = not _have_same_answers(self.fields, base)
        if has_other_work and not _have_same_answers(merged.fields, form):
            return replace(merged, was_merged=True)
        return replace(merged, page=origin.page if origin else "")


def _list_changes(before: Form, after: Form, time_ms: int) -> list[Change]:
    old = _collect_values(before)
    new = _collect_values(after)
    return [Change(name, value, (name, value) in new, time_ms) for name, value in old ^ new]


def _have_same_answers(first: Form, second: Form) -> bool:
    differences = _collect_values(first) ^ _collect_values(second)
    return all(name in PROGRESS_FIELDS for name, _ in differences)


def _collect_values(form: Form) -> set[tuple[str, str]]:
    """Return the pairs of a field and a value. An empty value means that nothing is chosen.

    Views come only as changes, so a whole form that lacks them does not take them back.
    """
    pairs = set()
    for name, values in form.items():
        if name != VIEWED:
            pairs |= {(name, value) for value in values if value}
    return pairs
