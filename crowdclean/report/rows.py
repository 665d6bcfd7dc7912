"""Tables in the form that templates read."""

from typing import Any, TypeAlias

import pandas as pd

# One row of a table of `Results`, by column.
Row: TypeAlias = dict[str, Any]


def list_rows(table: pd.DataFrame) -> list[Row]:
    """Return a table's rows in the form that templates read."""
    return list(table.to_dict("records"))
