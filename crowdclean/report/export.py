"""Tables as CSV files in which text stays text, with their dictionary and a manifest."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report import pages
from crowdclean.storage.store import list_versions

_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def write_csv(table: pd.DataFrame, path: Path | None = None) -> str | None:
    """Write a table, or give it as text. An apostrophe goes before any text that a spreadsheet would run."""
    safe = table.copy()
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            risky = {
                cell: f"'{cell}"
                for cell in column.unique()
                if isinstance(cell, str) and _FORMULA.match(cell)
            }
            safe[name] = column.astype(object).replace(risky) if risky else column
    text: str | None = safe.to_csv(path, index=False, lineterminator="\r\n" if path else "\n")
    return text


def export_tables(snapshot: Snapshot, tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_csv(label_table(snapshot, table), folder / f"{name}.csv")
    settings = snapshot.settings.dump()
    # These can hold a platform's credit token, and would let a reader claim pay.
    settings["recruitment"] |= {"codes": {}, "return_urls": {}}
    manifest = {
        "study": snapshot.study.name,
        "simulated": snapshot.study.simulated,
        "reanalysis": snapshot.reanalysis,
        "seed": snapshot.settings.seed,
        "settings": settings,
        "data_sha256": snapshot.study.hashes,
        "n_leaked": snapshot.study.n_leaked,
        "versions_at_start": snapshot.study.versions,
        "versions_at_export": list_versions(),
    }
    (folder / "manifest.json").write_text(
        json.dumps(manifest, indent=2, ensure_ascii=False), encoding="utf-8"
    )
    (folder / "README.md").write_text(pages.render("dictionary.md", snapshot), encoding="utf-8")


def label_table(snapshot: Snapshot, table: pd.DataFrame) -> pd.DataFrame:
    """The table with a last column that says where it is from, so that a file cannot lose the word "simulated"."""
    return table.assign(origin=", ".join(snapshot.tags) or "live")
