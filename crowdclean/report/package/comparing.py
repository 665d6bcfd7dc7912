"""Whether a replay gave the tables that an export holds."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from crowdclean.core.names import is_added_later, join_with_and
from crowdclean.core.values import WITHHELD
from crowdclean.report.export import format_csv


@dataclass(frozen=True)
class Reproduction:
    """How results compare with an export's files. Printing it gives a sentence or two.

    Attributes:
        equal: The tables whose every figure and text is the same.
        differing: Those in which something differs.
        missing: Those that the export lacks.
    """

    equal: tuple[str, ...]
    differing: tuple[str, ...]
    missing: tuple[str, ...]

    def __str__(self) -> str:
        if "curves" in self.equal:
            sentences = ["The curves equal the exported ones exactly."]
        elif "curves" in self.differing:
            sentences = ["The curves DIFFER from the exported ones."]
        else:
            sentences = ["The export has no curves.csv to compare with."]
        for opening, names in (("Equal", self.equal), ("Different", self.differing)):
            files = [f"{name}.csv" for name in names if name != "curves"]
            if files:
                sentences.append(f"{opening}: {join_with_and(files)}.")
        return " ".join(sentences)


def compare_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> Reproduction:
    """Compare each table with its file. What was withheld, or added since, does not count."""
    equal, differing, missing = [], [], []
    for name, table in tables.items():
        file = folder / f"{name}.csv"
        if not file.is_file():
            missing.append(name)
        elif _is_same(table, file):
            equal.append(name)
        else:
            differing.append(name)
    return Reproduction(tuple(equal), tuple(differing), tuple(missing))


def _is_same(table: pd.DataFrame, file: Path) -> bool:
    try:
        exported = _read_cells(file).drop(columns="origin", errors="ignore")
    except ValueError:  # It is no longer a CSV file.
        return False
    replayed = _read_cells(io.StringIO(format_csv(table), newline=""))
    added_since = _list_added(replayed) - _list_added(exported)
    replayed = replayed[~replayed.isin(added_since).any(axis=1)].reset_index(drop=True)
    if replayed.shape != exported.shape:
        return False
    is_withheld = exported.to_numpy() == WITHHELD
    return bool(replayed.mask(is_withheld, WITHHELD).equals(exported))


def _read_cells(source: Path | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, dtype=str, keep_default_na=False)


def _list_added(cells: pd.DataFrame) -> set[str]:
    return set(filter(is_added_later, pd.unique(cells.to_numpy().ravel())))
