"""A column's cells as plain values, and as numbers if they have an order."""

from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from crowdclean.core.predicates import Constant
from crowdclean.core.values import Array

# What pandas calls the contents of a column of Python objects, as a mixed array gives.
_NUMBER_OBJECTS = ("integer", "floating", "mixed-integer-float", "decimal")
_DATE_OBJECTS = ("date", "datetime", "datetime64")


def measure_cells(cells: pd.Series) -> Array | None:
    """Return numbers in the order of the cells, with NaN for a gap, or None for categories.

    Numbers, dates and durations have an order.
    """
    contents = pd.api.types.infer_dtype(cells) if cells.dtype == object else ""
    if cells.dtype.kind in "iuf" or contents in _NUMBER_OBJECTS:
        return np.asarray(cells.to_numpy(float, na_value=np.nan))
    if cells.dtype.kind == "M" or contents in _DATE_OBJECTS:
        cells = pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    if cells.dtype.kind == "m":
        return np.asarray(cells.dt.total_seconds().to_numpy(float, na_value=np.nan))
    return None


def measure_constant(constant: Constant, cells: pd.Series) -> float:
    """Return the number that `measure_cells` gives to one of these cells, from its constant."""
    if not isinstance(constant, str):
        return float(constant or 0)
    parse = pd.Timedelta if cells.dtype.kind == "m" else pd.Timestamp
    numbers = measure_cells(pd.Series([parse(constant)]))
    assert numbers is not None
    return float(numbers[0])


def as_constant(cell: Any) -> Constant:
    """Return a cell as a value that JSON can hold. A gap is None, and a date is text."""
    if isinstance(cell, str):
        return str(cell) or None
    if pd.isna(cell):
        return None
    if isinstance(cell, date | np.datetime64):
        return _write_date(pd.Timestamp(cell))
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, bool | int | float):
        return cell
    if isinstance(cell, Decimal):
        return float(cell)
    return str(cell)


def _write_date(moment: datetime) -> str:
    if moment.time() == time() and moment.tzinfo is None:
        return moment.date().isoformat()
    return moment.isoformat(sep=" ")
