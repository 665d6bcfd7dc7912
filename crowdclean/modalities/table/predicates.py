"""Simple statements about one column, from which rules are made."""

import pandas as pd

from crowdclean.core.predicates import Predicate
from crowdclean.modalities.table.bins import as_python_value, find_edges

_PERCENTILES = range(5, 100, 5)
_MOST_CATEGORIES = 20


def propose_for_column(name: str, cells: pd.Series) -> list[Predicate]:
    """Return comparisons with a column's percentiles or commonest categories, and "missing"."""
    edges = find_edges(cells, _PERCENTILES)
    predicates = []
    if edges is None:
        commonest = cells.value_counts().index[:_MOST_CATEGORIES]
        categories = [as_python_value(category) for category in commonest if category != ""]
        for op in ("==", "!="):
            for category in categories:
                predicates.append(Predicate(name, op, category))
    else:
        for edge in edges:
            predicates.append(Predicate(name, "<", edge))
            predicates.append(Predicate(name, ">=", edge))
    predicates.append(Predicate(name, "missing"))
    return predicates


def find_matches(predicate: Predicate, cells: pd.Series) -> pd.Series:
    """Return whether each cell meets the predicate. A missing cell meets only "missing"."""
    is_missing = cells.isna() | cells.isin([""])
    if predicate.op == "missing":
        return is_missing
    comparisons = {"<": cells.lt, ">=": cells.ge, "==": cells.eq, "!=": cells.ne}
    holds = comparisons[predicate.op](predicate.constant).fillna(False)
    return holds & ~is_missing
