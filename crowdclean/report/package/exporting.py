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
        free_text: Whether to keep what workers typed, and the reasons for exclusions.
    """

    def __init__(self, snapshot: Snapshot, *, free_text: bool = False) -> None:
        self._redactor = make_redactor(snapshot)
        self._code = hash_own_modules(snapshot.study.settings)
        super().__init__(withhold(snapshot, self._redactor, free_text=free_text))

    def write(self, tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
        """Write these tables, the manifest, the dictionary and the file for a replay."""
        _remove_earlier_key(folder / "key.csv")
        export_tables(self.snapshot, tables, folder)
        write_package(self.snapshot, self._redactor, self._code, folder)


def _remove_earlier_key(file: Path) -> None:
    """It would be published with the folder. Any export can write it again."""
    if file.is_file() and file.read_bytes().startswith(_KEY_HEADER):
        file.unlink()
