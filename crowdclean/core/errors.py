"""The errors that a user can mend.

Each message says where the problem is, which value is at fault, and what to do about it.
"""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES_LISTED = 25
_LONGEST_CHOICE_LISTED = 60


class CrowdcleanError(Exception):
    """The base of every error that crowdclean raises on purpose.

    Its message is written for the user, so the command line prints it without a traceback.
    """


class SettingsError(CrowdcleanError):
    """A study file or an option is wrong."""


class CannotFocusError(SettingsError):
    """An arm has the effect `focus`, and its model allows only `remove`."""


class DataError(CrowdcleanError):
    """Documents, labels, votes or a word list cannot be used."""


class ModelError(CrowdcleanError):
    """A classifier cannot be built, trained or explained as asked."""


class StorageError(CrowdcleanError):
    """The database cannot be opened."""


class StudyError(CrowdcleanError):
    """A stored study does not allow what was asked."""


class NotFoundError(StudyError):
    """There is no such study, model, worker or task."""


class SubmissionError(CrowdcleanError):
    """A worker's answers do not fit what they were shown."""


class AdmissionError(CrowdcleanError):
    """An arrival's link does not admit them."""


class IdInUseError(AdmissionError):
    """The participant's id already belongs to work in another browser."""


class PlatformError(CrowdcleanError):
    """A recruitment platform refused a call or did not answer."""


class ChatError(CrowdcleanError):
    """A chat model cannot be reached, may not be called again, or does no usable work."""


def suggest(name: object, known: Iterable[object]) -> str:
    """Return a sentence that offers the nearest known name, or lists them when none is near."""
    choices = [str(choice) for choice in known]
    if not choices:
        return "There are none yet."
    nearest = get_close_matches(str(name), choices, n=1)
    if nearest:
        return f"Did you mean {nearest[0]!r}?"
    listed = [repr(choice[:_LONGEST_CHOICE_LISTED]) for choice in choices[:_MOST_CHOICES_LISTED]]
    if len(choices) > _MOST_CHOICES_LISTED:
        listed.append("...")
    return f"Choose from {', '.join(listed)}."


def require_choice(option: str, value: object, known: Iterable[object]) -> None:
    """Raise a `SettingsError` that names the option, unless the value is among the known ones."""
    choices = list(known)
    if value not in choices:
        raise SettingsError(f"There is no {option} {value!r}. {suggest(value, choices)}")
