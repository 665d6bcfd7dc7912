"""Simple statements about one column, from which rules are made."""

from collections.abc import Sequence

import numpy as np

from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.table.bins import MISSING_BIN, RARE_SHARE, ColumnBins
from crowdclean.modalities.table.values import measure_constant

_PERCENTILES = range(5, 100, 5)
_MOST_CATEGORIES = 20


def propose_for_column(bins: ColumnBins) -> list[Predicate]:
    """Return comparisons with a column's percentiles or commonest categories, and "missing"."""
    propose = _compare_with_categories if bins.numbers is None else _compare_with_percentiles
    return [*propose(bins), Predicate(bins.name, "missing")]


def find_matches(predicate: Predicate, bins: ColumnBins) -> Array:
    """Return whether each of a column's cells meets the predicate. A gap meets only "missing"."""
    is_missing = bins.codes == MISSING_BIN
    if predicate.op == "missing":
        return np.asarray(is_missing)
    if bins.numbers is None:
        is_equal = bins.codes == bins.category_codes.get(predicate.constant, MISSING_BIN)
        holds = is_equal if predicate.op == "==" else ~is_equal
    else:
        comparisons = {"<": np.less, ">=": np.greater_equal, "==": np.equal, "!=": np.not_equal}
        number = measure_constant(predicate.constant, bins.cells)
        holds = comparisons[predicate.op](bins.numbers, number)
    return np.asarray(holds & ~is_missing)


def restate(predicates: Sequence[Predicate], bins: ColumnBins, place: int) -> tuple[Predicate, ...]:
    """Return the plainest form of predicates that this cell meets.

    If all training cells that meet them have the cell's own value, that is "is" with the value.
    """
    meets = np.all([find_matches(predicate, bins) for predicate in predicates], axis=0)
    values = bins.codes if bins.numbers is None else bins.numbers
    met_values = values[: bins.n_train][meets[: bins.n_train]]
    if bins.codes[place] == MISSING_BIN or (met_values == values[place]).all():
        return bins.describe_exactly(place)
    if bins.numbers is None:
        return tuple(predicates)
    return bins.suit_bounds(place, _keep_tightest_bounds(predicates, bins))


def _compare_with_categories(bins: ColumnBins) -> list[Predicate]:
    sizes = {category: bins.sizes[code] for category, code in bins.category_codes.items()}
    commonest = sorted(filter(sizes.get, sizes), key=lambda category: -sizes[category])
    predicates = []
    for category in commonest[:_MOST_CATEGORIES]:
        predicates.append(Predicate(bins.name, "==", category))
    for category in commonest[:_MOST_CATEGORIES]:
        # "The ticket is not 347077" holds of nearly every row. It only hides a rule's exceptions.
        if sizes[category] >= RARE_SHARE * bins.n_train:
            predicates.append(Predicate(bins.name, "!=", category))
    return predicates


def _compare_with_percentiles(bins: ColumnBins) -> list[Predicate]:
    predicates = []
    for edge in bins.find_edges(_PERCENTILES):
        bound = bins.get_bound(edge)
        predicates.append(Predicate(bins.name, "<", bound))
        predicates.append(Predicate(bins.name, ">=", bound))
    return predicates


def _keep_tightest_bounds(predicates: Sequence[Predicate], bins: ColumnBins) -> list[Predicate]:
    ascending = sorted(predicates, key=lambda bound: measure_constant(bound.constant, bins.cells))
    lower = [bound for bound in ascending if bound.op == ">="]
    upper = [bound for bound in ascending if bound.op == "<"]
    return lower[-1:] + upper[:1]
