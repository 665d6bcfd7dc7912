"""Reading a cell as a date."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from dateutil import parser

DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"

# The parser also finds a date in "May", "3-4" or "1.2.3", so only these forms are given to it.
_DATE = re.compile(
    r"""
    (?: \d{4} [-/.] \d\d? [-/.] \d\d?                                   # 2024-03-05
      | (?:19|20)\d\d - (?:0[1-9]|1[0-2])                               # 2024-03
      | (?P<first>\d\d?) (?P<mark>[-/.]) (?P<second>\d\d?) (?P=mark)
        (?: \d{4} | (?<=/)\d\d | (?<=\d\d.\d\d.)\d\d )                  # 5/3/24, 05.03.2024
      | (?:[a-z]{3,9},?\ )? (?: \d\d?(?:st|nd|rd|th|\.)? [-\ ] [a-z]{3,9}\.?  # Tue, 5 Mar 2024
                              | [a-z]{3,9}\.? \ \d\d?(?:st|nd|rd|th)? )       # March 5, 2024
        ,? [-\ ] (?:\d\d){1,2}
      | [a-z]{3,9} [-\ ] (?:19|20)\d\d                                  # March 2024
    )
    (?: (?:T|,?\ +) \d\d?:\d\d (?::\d\d(?:\.\d+)?)? (?:\ ?[ap]m)?       # Perhaps a time,
        (?:\ ?(?:Z|UTC|GMT|[-+]\d\d:?(?:\d\d)?))? )?                    # and its zone.
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_LAST_MONTH = 12
_FIRST_OF_A_MONTH = datetime(2000, 1, 1)  # It supplies what a cell such as "March 2024" lacks.


def looks_like_date(cell: str) -> bool:
    """Return whether a cell is a date, with its day first or its month first."""
    return bool(parse_date(cell, DAY_FIRST) or parse_date(cell, MONTH_FIRST))


def find_order(cells: Iterable[str]) -> str | None:
    """Return whether the day or the month comes first, or None if no cell shows it."""
    for match in filter(None, map(_DATE.fullmatch, cells)):
        if order := _read_order(match):
            return order
    return None


def parse_date(cell: str, order: str | None) -> datetime | None:
    """Return a cell's date and time, in UTC if it names a zone, or None if it is no clear date.

    Args:
        cell: The cell as it was typed.
        order: Whether the day or the month comes first in a date that ends with its year. If it
            is None, a date that can be read both ways is not read.
    """
    match = _DATE.fullmatch(cell.strip())
    if match is None:
        return None
    is_day_first = False
    if match["first"]:
        own_order = _read_order(match)
        possible_orders = {order, own_order} - {None}
        if len(possible_orders) != 1 and int(match["first"]) != int(match["second"]):
            return None
        is_day_first = DAY_FIRST in possible_orders
    try:
        date = _parse(match[0], is_day_first)
        if date.tzinfo:
            date = date.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return date.replace(tzinfo=None)


def _read_order(match: re.Match[str]) -> str | None:
    """Return the order that a date shows by a number too large for a month."""
    if not match["first"]:
        return None
    if int(match["second"]) > _LAST_MONTH:
        return MONTH_FIRST
    if int(match["first"]) > _LAST_MONTH:
        return DAY_FIRST
    return None


def _parse(text: str, is_day_first: bool) -> datetime:
    with suppress(ValueError):
        return datetime.fromisoformat(text)  # The usual form, read a hundred times as fast.
    return parser.parse(text, default=_FIRST_OF_A_MONTH, dayfirst=is_day_first)
