"""Writing an export. Every file but the key is made from results with nothing private in them."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.export import export_tables
from crowdclean.report.package.contents import hash_own_modules, write_package
from crowdclean.report.package.withholding import make_redactor, withhold
from crowdclean.report.result_tables import ResultTables

_KEY_HEADER = b"worker,participant,origin"


class PublicTables(ResultTables):
    """A study's tables as they may be published.

    Args:
        snapshot: The results, with all that is private.
        free_text: Whether to keep what workers typed, the reasons for exclusions, and the texts
            of unlabelled documents.
    """

    def __init__(self, snapshot: Snapshot, *, free_text: bool = False) -> None:
        self._redactor = make_redactor(snapshot)
        self._free_text = free_text
        self._code = hash_own_modules(snapshot.study.settings)
        super().__init__(withhold(snapshot, self._redactor, free_text=free_text))

    def withhold_documents(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return a table without real users' `text`, or any address in a `document`'s id."""
        if self._free_text or "document" not in table:
            return table
        ids = list(map(self._redactor.redact_addresses, table["document"]))
        return table.drop(columns="text", errors="ignore").assign(document=ids)

    def write(self, tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
        """Write these tables, the manifest, the dictionary and the file for a replay."""
        _remove_earlier_key(folder / "key.csv")
        export_tables(self.snapshot, tables, folder)
        write_package(self.snapshot, self._redactor, self._code, folder)


def _remove_earlier_key(file: Path) -> None:
    """It would be published with the folder. Any export can write it again."""
    if file.is_file() and file.read_bytes().startswith(_KEY_HEADER):
        file.unlink()
