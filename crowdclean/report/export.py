"""Tables as CSV files in which text stays text, with their dictionary and a manifest."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.formulas import is_formula
from crowdclean.data.pictures import read_stored_bytes
from crowdclean.report.rendering import render_template
from crowdclean.storage.store import list_versions


def export_tables(snapshot: Snapshot, tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Write each table as `<name>.csv`, with `manifest.json` and a `README.md` on the columns.

    The snapshot must be one that `withhold` returned.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_csv(add_origin(snapshot, table), folder / f"{name}.csv")
    write_illustrations(snapshot, folder)
    manifest = json.dumps(_make_manifest(snapshot), indent=2, ensure_ascii=False)
    (folder / "manifest.json").write_text(manifest, encoding="utf-8")
    dictionary = render_template("dictionary.md", snapshot)
    (folder / "README.md").write_text(dictionary, encoding="utf-8")


def write_illustrations(snapshot: Snapshot, folder: Path) -> None:
    """Write a picture of each feature that has one, such as `concepts/concept 07.webp`."""
    pictures = folder / f"{snapshot.modality.feature_noun}s"
    for feature, illustration in snapshot.modality.illustrations.items():
        pictures.mkdir(exist_ok=True)
        (pictures / f"{feature}.webp").write_bytes(read_stored_bytes(illustration))


def add_origin(snapshot: Snapshot, table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with a last column, `origin`: "live", or else the study's tags.

    A file that is passed on alone then still says whether people or a simulation made it.
    """
    return table.assign(origin=_name_origin(snapshot))


def _name_origin(snapshot: Snapshot) -> str:
    return ", ".join(snapshot.tags) or "live"


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table as CSV, with an apostrophe before any text that a spreadsheet would run."""
    _escape_formulas(table).to_csv(path, index=False, lineterminator="\r\n")


def format_csv(table: pd.DataFrame) -> str:
    """Return what `write_csv` would write, but with a terminal's line endings."""
    return str(_escape_formulas(table).to_csv(index=False, lineterminator="\n"))


def _escape_formulas(table: pd.DataFrame) -> pd.DataFrame:
    escaped = table.copy()
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            continue
        replacements = {cell: f"'{cell}" for cell in column.unique() if is_formula(cell)}
        if replacements:
            escaped[name] = column.astype(object).replace(replacements)
    return escaped


def _make_manifest(snapshot: Snapshot) -> dict[str, object]:
    settings = snapshot.settings.dump()
    del settings["recorded"]  # A study file cannot set it.
    return {
        "study": snapshot.study.name,
        "origin": _name_origin(snapshot),
        "simulated": snapshot.study.simulated,
        "reanalysis": snapshot.reanalysis,
        "seed": snapshot.settings.seed,
        "settings": settings,
        "data_sha256": snapshot.study.hashes,
        "n_leaked": snapshot.study.n_leaked,
        "versions_at_start": snapshot.study.versions,
        "versions_at_export": list_versions(),
    }
