"""Which settings may change once a study has started."""

import re
from typing import Any, NamedTuple

from crowdclean.settings.freezing import fix_marks, list_changes, list_given_keys
from crowdclean.settings.study import Settings
from crowdclean.settings.wording.notices import NoticeWording

# These keys say how a study is run, and not what its workers are asked or what becomes of their
# answers. Every other key is frozen, so a new key is frozen unless it is listed here.
MAY_CHANGE = (
    "note",
    "training_minutes",
    # Where the documents are and how they are stored. The documents themselves are compared.
    "data.train",
    "data.test",
    "data.ood",
    "data.unlabelled",
    "data.sheet",
    "data.encoding",
    "crowd.round_minutes",
    "crowd.lease_minutes",
    "crowd.wait_minutes",
    "crowd.joins_per_minute",
    "recruitment.participants",
    "recruitment.study_id",
    "recruitment.return_urls",
    "recruitment.budget",
    "recruitment.public_url",
    "recruitment.project",
    "simulate",
    *(f"wording.{key}" for key in NoticeWording.model_fields),
)

# A key in an arm's own wording or crowd. It may change if the study's key of that name may.
_OWN_KEY = re.compile(r"arm\[(?P<number>\d+)\]\.(?P<key>(wording|simulate)(\..+)?)")


class Change(NamedTuple):
    """A key with another value than it had. The value of a key that is not set is None."""

    key: str
    old: Any
    new: Any


class Changes(NamedTuple):
    """How a study file differs from the settings of its running study.

    Attributes:
        allowed: The changes that leave the experiment as it is.
        refused: Those that would alter it.
    """

    allowed: list[Change]
    refused: list[Change]


def compare_settings(started: Settings, new: Settings) -> Changes:
    """Return what a study file would change in a study that has started.

    A key that the file leaves out, and always has, keeps the default that the study began with.
    So a release with other defaults changes nothing.
    """
    given = {*started.recorded.given_keys, *list_given_keys(new)}
    changes = Changes([], [])
    for key, values in list_changes(started, fix_marks(new, started)).items():
        if key not in given:
            continue
        change = Change(key, *values)
        if _may_change(change, started):
            changes.allowed.append(change)
        else:
            changes.refused.append(change)
    if started.splits != new.splits:  # Their order says which one the headline is about.
        changes.refused.append(Change("the list of splits", started.splits, new.splits))
    return changes


def apply_changes(started: Settings, new: Settings, allowed: list[Change]) -> Settings:
    """Return a running study's settings with these changes, whose values are those of `new`."""
    values = started.dump()
    new_values = new.model_dump(mode="json")
    for change in allowed:
        if own := _OWN_KEY.fullmatch(change.key):
            position = int(own["number"]) - 1
            section = own["key"].partition(".")[0]
            values["arm"][position][section] = new_values["arm"][position][section]
        elif "." in change.key:
            section, key, *_ = change.key.split(".")
            values[section][key] = new_values[section][key]
        else:
            values[change.key] = change.new
    given_keys = dict.fromkeys([*started.recorded.given_keys, *(change.key for change in allowed)])
    return Settings.model_validate(values).record(given_keys=tuple(given_keys))


def _may_change(change: Change, started: Settings) -> bool:
    if own := _OWN_KEY.fullmatch(change.key):
        return own["key"].partition(".")[0] in MAY_CHANGE or own["key"] in MAY_CHANGE
    section, _, rest = change.key.partition(".")
    key = rest.partition(".")[0]
    if section == "wording" and key not in started.wording.model_fields_set:
        return True  # A later release added this text, and it may still need translating.
    if change.key == "recruitment.participants" and None in (change.old, change.new):
        return False  # Personal links and an open link tell people apart in different ways.
    if change.key == "data.unlabelled" and None in (change.old, change.new):
        return False  # Each model answers these documents when it is trained.
    return section in MAY_CHANGE or f"{section}.{key}" in MAY_CHANGE
