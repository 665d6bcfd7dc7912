"""Statements about a feature in words, such as "age is under 10", under their plain names."""

import re
from collections.abc import Sequence

import numpy as np

from crowdclean.core.predicates import Constant, Predicate
from crowdclean.modalities.table.naming import find_plain_value
from crowdclean.settings import Wording
from crowdclean.settings.wording import fill

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST_VALUE = 60  # A cell may hold a whole text.


def write_phrase(feature: str | int, conditions: Sequence[Predicate], wording: Wording) -> str:
    """Return a feature's conditions in words, or its name if it has none."""
    if isinstance(feature, int):
        return fill(wording.region, number=feature)
    if not conditions:
        return wording.name_feature(feature)
    constants = {condition.op: condition.constant for condition in conditions}
    if len(conditions) == 2 and constants.keys() == {">=", "<"}:
        return _write_range(feature, constants[">="], constants["<"], wording)
    return ", ".join(_write_condition(condition, wording) for condition in conditions)


def write_change(feature: str, value: Constant, wording: Wording) -> str:
    """Return what is said of the value that a what-if gives a column. None is a missing one."""
    if value is None and not find_plain_value(wording, feature, ""):
        return wording.instead_missing
    return fill(wording.instead, constant=_write_value(feature, value, wording))


def _write_condition(condition: Predicate, wording: Wording) -> str:
    feature = condition.feature
    op = condition.op
    if op == "missing" and find_plain_value(wording, feature, ""):
        op = "=="
    is_date = _is_date(condition.constant)
    texts = {
        "contains": wording.contains,
        "lacks": wording.lacks,
        "==": wording.equals,
        "!=": wording.differs,
        "<": wording.before if is_date else wording.under,
        ">=": wording.on_or_after if is_date else wording.at_least,
        "missing": wording.missing,
    }
    write = _write_bound if op in ("<", ">=") else _write_value
    constant = write(feature, condition.constant, wording)
    return fill(texts[op], feature=wording.name_feature(feature), constant=constant)


def _write_range(feature: str, low: Constant, high: Constant, wording: Wording) -> str:
    """Return in words that a value is at least `low` and under `high`."""
    text = wording.between_dates if _is_date(low) else wording.between
    if isinstance(low, int) and isinstance(high, int):
        high -= 1
        text = wording.between_whole
    if low == high:
        return _write_condition(Predicate(feature, "==", low), wording)
    return fill(
        text,
        feature=wording.name_feature(feature),
        low=_write_bound(feature, low, wording),
        high=_write_bound(feature, high, wording),
    )


def _write_value(feature: str, constant: Constant, wording: Wording) -> str:
    written = _write_constant(constant)
    if plain := find_plain_value(wording, feature, written):
        return plain
    if len(written) > _LONGEST_VALUE:
        return written[: _LONGEST_VALUE - 1] + "…"
    return written


def _write_bound(feature: str, constant: Constant, wording: Wording) -> str:
    """A bound keeps its number beside its name, because "under" and "more" are about the number."""
    written = _write_constant(constant)
    if plain := find_plain_value(wording, feature, written):
        return f"{written} ({plain})"
    return written


def _write_constant(constant: Constant) -> str:
    if constant is None:
        return ""
    if isinstance(constant, float):
        return _write_number(constant)
    return str(constant)


def _write_number(number: float) -> str:
    if number.is_integer():
        return f"{number:.16g}"  # A long whole number may be a code, of which every digit counts.
    written = f"{number:.10g}"
    if float(written) != number and float(np.float32(number)) == number:
        return str(np.float32(number))  # In single precision, 0.72 is held as 0.7200000286.
    return written


def _is_date(constant: Constant) -> bool:
    return isinstance(constant, str) and bool(_DATE.match(constant))
