"""Dividing documents between training and scoring."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence

from crowdclean.core.documents import Document, Split
from crowdclean.core.errors import DataError, suggest
from crowdclean.core.seeds import derive_seed
from crowdclean.data.table import Table, normalise_name


def identify(content: Document) -> bytes:
    """Return a key that all copies of a document share, whatever their case and spacing."""
    text = content if isinstance(content, str) else json.dumps(content)
    words = text.lower().encode().split()
    return hashlib.sha1(b" ".join(words), usedforsecurity=False).digest()


def hold_out_domains(table: Table, column: str, domains: Sequence[str]) -> tuple[Table, Table]:
    """Return the rows to train on, and the rows whose `column` holds one of the domains.

    Raises:
        DataError: One of the domains has no row, or no other row is left.
    """
    row_domains = [normalise_name(cell) for cell in table.cells(column)]
    for domain in domains:
        if normalise_name(domain) not in row_domains:
            known = sorted(set(table.cells(column)))
            raise DataError(
                f"{table.source}: no row has {column} = {domain!r}. {suggest(domain, known)}"
            )

    held_out = set(map(normalise_name, domains))
    train_rows = [row for row, domain in enumerate(row_domains) if domain not in held_out]
    ood_rows = [row for row, domain in enumerate(row_domains) if domain in held_out]
    if not train_rows:
        raise DataError(
            f"{table.source}: ood_domains leaves no row to train on. Take a value out of it."
        )
    return _take_rows(table, train_rows), _take_rows(table, ood_rows)


def split_off_test(split: Split, share: float, seed: int) -> tuple[Split, Split]:
    """Return the documents to train on, and a share of each class to test on.

    The draw depends on the seed and the documents' contents, so the order of the rows does not
    matter. Each class keeps a document for training, and gives one to the test if it has two.
    """
    rows_by_class = defaultdict(list)
    for row, label in enumerate(split.labels):
        rows_by_class[label].append(row)

    def draw(row: int) -> int:
        return derive_seed(seed, identify(split.contents[row]).hex())

    test_rows: set[int] = set()
    for rows in rows_by_class.values():
        n_wanted = max(1, round(len(rows) * share))
        n_test = min(n_wanted, len(rows) - 1)
        test_rows.update(sorted(rows, key=draw)[:n_test])
    train_rows = [row for row in range(len(split)) if row not in test_rows]
    return split.take(train_rows), split.take(sorted(test_rows))


def drop_leaked(split: Split, train: Split) -> Split:
    """Return the documents of a held-out split that have no copy in the training data."""
    seen = set(map(identify, train.contents))
    rows = [row for row, content in enumerate(split.contents) if identify(content) not in seen]
    return split.take(rows)


def _take_rows(table: Table, rows: Sequence[int]) -> Table:
    cells = [table.rows[row] for row in rows]
    locations = [table.locations[row] for row in rows]
    return Table(table.source, table.columns, cells, locations)
