"""Recognising the columns that name rows rather than describe them."""

from collections.abc import Sequence
from itertools import pairwise

from crowdclean.data.ids import is_id_name, split_name
from crowdclean.modalities.table.cells import is_missing, looks_like_number, parse_number
from crowdclean.modalities.table.dates import looks_like_date

# These end the names of ids, but also of measurements and of categories.
_LAST_WORDS = {"no", "nr", "num", "number", "key", "idx"}
_WHOLE_NAMES = {"index", "row", "unnamed 0", "level 0", ""}  # The last is a name such as "#".

_MANY_VALUES = 20
_NEARLY_ALL = 0.9
_LEAST_EXPECTED_REPEATS = 10
_N_SAMPLED = 200


def is_id_column(name: str, cells: Sequence[str]) -> bool:
    """Return whether a column's name or its values show that it is an id.

    In a file that is sorted by class, or was collected class by class, an id gives the class away.
    """
    words = split_name(name)
    values = list(dict.fromkeys(cells))
    if is_id_name(name):
        # One such as "region_id" with a handful of values is a category.
        return len(words) == 1 or len(values) > min(_MANY_VALUES, len(cells) / 2)
    if not is_unique(cells):
        return False
    if " ".join(words) in _WHOLE_NAMES or words[-1] in _LAST_WORDS:
        return True
    if len(cells) < _MANY_VALUES:
        return False
    numbers = _read_whole_numbers(values)
    return _are_names(values) or (len(numbers) == len(cells) and _is_counter(numbers))


def is_unique(cells: Sequence[str]) -> bool:
    """Return whether nearly every cell is a whole number or a name of its own."""
    values = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    if len(values) <= _NEARLY_ALL * len(cells):
        return False
    return bool(_read_whole_numbers(values)) or _are_names(values)


def _read_whole_numbers(values: Sequence[str]) -> list[float]:
    """Return the values as numbers if all are whole, or else nothing."""
    numbers = []
    for value in values:
        number = parse_number(value, ".")
        if number is None or not number.is_integer():
            return []
        numbers.append(number)
    return numbers


def _is_counter(numbers: Sequence[float]) -> bool:
    """Return whether distinct numbers only rise, or lie so close that measurements would repeat."""
    if all(earlier < later for earlier, later in pairwise(numbers)):
        return True
    n_possible = max(numbers) - min(numbers) + 1
    return len(numbers) ** 2 / (2 * n_possible) >= _LEAST_EXPECTED_REPEATS


def _are_names(values: Sequence[str]) -> bool:
    sample = values[:_N_SAMPLED]
    n_measured = sum(looks_like_number(value) or looks_like_date(value) for value in sample)
    return n_measured < len(sample) / 2
