"""Reading what a task page posts."""

from typing import TypeVar

from flask import request
from pydantic import TypeAdapter, ValidationError

from crowdclean.core.errors import SubmissionError
from crowdclean.core.views import VIEWED
from crowdclean.runner.merging import Change, Origin
from crowdclean.storage import StoredStudy
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.kind import Form

_T = TypeVar("_T")

_FIELDS = TypeAdapter(dict[str, list[str]])
_CHANGES = TypeAdapter(list[Change])


def read_fields(study: StoredStudy) -> Form:
    """Return the posted fields that belong in a draft."""
    return _select_fields(study, request.form.to_dict(flat=False))


def read_part_number() -> int:
    """Return the part of the task that the page shows. Only a later part's address names it."""
    return request.args.get("part", 1, type=int)


def read_origin(study: StoredStudy) -> Origin | None:
    """Return the page that the form comes from, or None if a program has posted no page's form."""
    if not request.form.get("page"):
        return None
    return Origin(request.form["page"], _select_fields(study, _parse("base", _FIELDS)))


def read_changes(study: StoredStudy) -> list[Change]:
    """Return the changes that the page's script has posted."""
    changes = _parse("changes", _CHANGES)
    known = _select_fields(study, {change.field: [] for change in changes})
    return [change for change in changes if change.field in known]


def _select_fields(study: StoredStudy, form: Form) -> Form:
    """Return the task kind's fields, the attention checks, the step and the views."""
    fields = get_task_kind(study.settings).select_fields(form)
    checks = [f"check-{number}" for number in range(study.settings.crowd.attention_checks)]
    for name in ["step", VIEWED, *checks]:
        if name in form:
            fields[name] = list(form[name])
    return fields


def _parse(name: str, adapter: TypeAdapter[_T]) -> _T:
    try:
        return adapter.validate_json(request.form.get(name, ""))
    except ValidationError as error:
        raise SubmissionError(f"The field {name!r} is not as the page sends it.") from error
