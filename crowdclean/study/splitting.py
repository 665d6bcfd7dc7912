"""Dividing documents between training and scoring."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from crowdclean.core.documents import TEST, Dataset, Split, hash_document
from crowdclean.core.errors import DataError, suggest
from crowdclean.core.seeds import derive_seed
from crowdclean.data.table import Table, normalise_name
from crowdclean.settings import Data


def find_domain_rows(table: Table, column: str, domains: Sequence[str]) -> list[int]:
    """Return the positions of the rows whose `column` holds one of the domains."""
    names = set(map(normalise_name, domains))
    return [row for row, cell in enumerate(table.cells(column)) if normalise_name(cell) in names]


def hold_out_domains(table: Table, column: str, domains: Sequence[str]) -> tuple[Table, Table]:
    """Return the rows to train on, and the rows whose `column` holds one of the domains.

    Raises:
        DataError: One of the domains has no row, or no other row is left.
    """
    known = sorted(set(table.cells(column)))
    for domain in domains:
        if normalise_name(domain) not in map(normalise_name, known):
            raise DataError(
                f"{table.source}: no row has {column} = {domain!r}. {suggest(domain, known)}"
            )

    ood_rows = find_domain_rows(table, column, domains)
    train_rows = list_other_rows(len(table.rows), ood_rows)
    if not train_rows:
        raise DataError(
            f"{table.source}: ood_domains leaves no row to train on. Take a value out of it."
        )
    return table.take(train_rows), table.take(ood_rows)


def split_off_test(
    split: Split, share: float, seed: int, *, copies_together: bool
) -> tuple[Split, Split]:
    """Return the documents to train on, and a share of each class to test on.

    The draw depends on the seed and the documents' contents, so the order of the rows does not
    matter. Each class keeps a document for training, and gives one to the test if it has two.
    Without `copies_together`, equal documents are drawn one by one. A table of a few categories
    would otherwise be tested only on kinds of rows that training lacks.
    """
    rows_by_class = defaultdict(list)
    for row, label in enumerate(split.labels):
        rows_by_class[label].append(row)

    draws = []
    n_seen: Counter[tuple[str, str]] = Counter()
    for content, label in zip(split.contents, split.labels, strict=True):
        key = hash_document(content).hex()
        n_earlier = 0 if copies_together else n_seen[key, label]
        draws.append(derive_seed(seed, f"{key} {label} {n_earlier}" if n_earlier else key))
        n_seen[key, label] += 1

    test_rows: set[int] = set()
    for rows in rows_by_class.values():
        n_wanted = max(1, round(len(rows) * share))
        n_test = min(n_wanted, len(rows) - 1)
        test_rows.update(sorted(rows, key=draws.__getitem__)[:n_test])
    return split.take(list_other_rows(len(split), test_rows)), split.take(sorted(test_rows))


def list_other_rows(n_rows: int, rows: Collection[int]) -> list[int]:
    """Return the positions below `n_rows` that are not among these, in order."""
    return sorted(set(range(n_rows)).difference(rows))


def list_training_sources(dataset: Dataset, data: Data) -> list[Split]:
    """Return the training split, and the test split too if it was split off the same file."""
    if data.test or data.dataset:
        return [dataset.train]
    return [dataset.train, dataset.held_out[TEST]]
