"""The errors that a user can mend. Each message gives the place, the value and the way out."""

from collections.abc import Iterable
from difflib import get_close_matches


class CrowdcleanError(Exception):
    """Base of every error that crowdclean raises on purpose."""


class SettingsError(CrowdcleanError):
    """A study file or an option is wrong."""


class DataError(CrowdcleanError):
    """Documents, labels, votes or a word list cannot be used."""


class ModelError(CrowdcleanError):
    """A classifier cannot be built, trained or explained as asked."""


class StorageError(CrowdcleanError):
    """The database cannot be opened."""


class StudyError(CrowdcleanError):
    """A stored study does not allow what was asked."""


class NotFoundError(StudyError):
    """No such study, model, worker or task."""


class SubmissionError(CrowdcleanError):
    """A worker's answers do not fit what they were shown."""


class AdmissionError(CrowdcleanError):
    """An arrival's link does not admit them."""


class IdInUseError(AdmissionError):
    """The participant's id already belongs to work in another browser."""


class PlatformError(CrowdcleanError):
    """A recruitment platform refused a call or did not answer."""


def suggest(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest known name, or lists them when none is near."""
    names = [str(each) for each in known]
    if near := get_close_matches(str(name), names, n=1):
        return f"Did you mean {near[0]!r}?"
    listed = ", ".join(repr(each[:60]) for each in names[:25])
    return (
        f"Choose from {listed}{', ...' if len(names) > 25 else ''}."
        if names
        else "There are none yet."
    )


def require_choice(option: str, value: object, known: Iterable[object]) -> None:
    """Refuse a value that is not among the known ones."""
    known = list(known)
    if value not in known:
        raise SettingsError(f"There is no {option} {value!r}. {suggest(value, known)}")
