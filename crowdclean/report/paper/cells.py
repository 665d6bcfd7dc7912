"""How a paper's tables write their numbers."""

import math
from typing import Any

from crowdclean.core.names import write_p

MISSING = "–"


def write_number(value: float, *, is_share: bool = True, is_signed: bool = False) -> str:
    """Return a share in percent with one decimal, or another number with two."""
    if math.isnan(value):
        return MISSING
    sign = "+" if is_signed else ""
    written = f"{100 * value:{sign}z.1f}" if is_share else f"{value:{sign}z.2f}"
    return written.replace("-", "−")


def write_estimate(
    value: float, low: float, high: float, *, is_share: bool = True, is_signed: bool = False
) -> str:
    """Return a number with its interval, if it has one, such as "61.0 [55.2, 66.5]"."""
    written = write_number(value, is_share=is_share, is_signed=is_signed)
    if math.isnan(low) or math.isnan(high):
        return written
    ends = [write_number(end, is_share=is_share) for end in (low, high)]
    return f"{written} [{', '.join(ends)}]"


def write_test(row: Any, difference: float, *, is_share: bool = True) -> list[str]:
    """Return the cells of a difference with the row's interval, and of its corrected p-value."""
    estimate = write_estimate(difference, row.low, row.high, is_share=is_share, is_signed=True)
    if math.isnan(row.p_corrected):
        return [estimate, MISSING]
    return [estimate, write_p(row.p_corrected).removeprefix("p ").removeprefix("= ")]
