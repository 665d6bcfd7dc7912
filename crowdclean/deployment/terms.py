"""What a served model promises its callers: its limits, and how long it keeps their documents."""

from crowdclean.core.errors import SettingsError
from crowdclean.deployment.messages import MAX_BODY_BYTES
from crowdclean.deployment.service import Service
from crowdclean.storage import StoredStudy
from crowdclean.storage.served import Retention

_LONGEST_RETENTION = 1_000_000


def choose_retention(
    study: StoredStudy, hours: float | None, feedback_days: float | None
) -> Retention:
    """Return the retention to serve with. What is not given stays as the last deploy had it.

    So a forgotten option neither erases feedback, nor begins to keep documents.

    Raises:
        SettingsError: A time is negative, or is no finite number.
    """
    for option, value in {"--keep-hours": hours, "--keep-feedback-days": feedback_days}.items():
        if value is not None and not 0 <= value <= _LONGEST_RETENTION:
            raise SettingsError(
                f"{option} is {value}. Give a number from 0 to {_LONGEST_RETENTION:,}."
            )
    with study.read() as transaction:
        last = transaction.served.read_retention()
    return Retention(
        last.hours if hours is None else hours,
        last.feedback_days if feedback_days is None else feedback_days,
    )


def describe_retention(retention: Retention) -> str:
    """Return the sentences on how long a caller's document is kept."""
    days = _write_duration(retention.feedback_days, "day")
    if retention.hours == 0:
        return (
            "No document that is sent now is kept, so its feedback cannot be exported. "
            f"One that got feedback before is erased {days} after its prediction."
        )
    hours = _write_duration(retention.hours, "hour")
    return (
        f"A document is erased {hours} after its prediction. "
        f"If it gets feedback by then, it is erased {days} after its prediction instead."
    )


def describe_limits(service: Service) -> str:
    """Return the sentences on what a request may hold."""
    return (
        f"A request has up to {MAX_BODY_BYTES // 10**6} MB and {service.max_documents:,} "
        f"documents. Each is {service.form.description}."
    )


def describe_model(service: Service) -> str:
    """Return the sentence on which model is served, which says if people did not clean it."""
    study = service.study
    version = service.version
    title = f"{study.name} ({study.crowd_tag})" if study.crowd_tag else study.name
    n_vetoed = len(version.decisions.vetoed)
    return f"Version {version.number} of {title}: {version.model!r}, with {n_vetoed:,} vetoed."


def _write_duration(number: float, unit: str) -> str:
    return f"{number:,.10g} {unit}" + ("" if number == 1 else "s")
