"""A study's documents and word lists."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import func, select

from crowdclean.core.documents import TRAIN, UNLABELLED, Dataset, Document, Split
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import documents, studies

_OF_STUDY = documents.c.study_id == STUDY


class Documents(Queries):
    """Queries about the documents, which never change once the study has started."""

    def add(self, dataset: Dataset) -> None:
        """Store every split, and the training files of the gold standards."""
        for name, split in {TRAIN: dataset.train, **dataset.predicted}.items():
            self._add_split(name, split, gold=False)
        for name, split in dataset.gold_train.items():
            self._add_split(name, split, gold=True)

    def read_dataset(self, held_out: Iterable[str]) -> Dataset:
        """Return the study's data as it was stored, with the held-out splits in this order."""
        splits = self._read_splits(gold=False)
        query = select(studies.c.n_leaked, studies.c.definitions).where(studies.c.id == STUDY)
        study = self.run(query).one()
        labelled = {name: splits.pop(name) for name in held_out}
        return Dataset(
            train=splits.get(TRAIN, Split((), (), ())),  # A labelling has none.
            held_out=labelled,
            gold_train=self._read_splits(gold=True),
            lists=self.read_lists(),
            n_leaked=study.n_leaked,
            definitions=study.definitions or {},
            unlabelled=splits.get(UNLABELLED),
        )

    def read_lists(self) -> dict[str, tuple[str, ...]]:
        """Return the lines of each list, by the name that the study file gives it."""
        lists = self.run(select(studies.c.lists).where(studies.c.id == STUDY)).scalar_one()
        return {name: tuple(lines) for name, lines in lists.items()}

    def read_labels(self, split: str) -> dict[str, str]:
        """Return each document's true class by its id, in the file's order."""
        query = (
            select(documents.c.name, documents.c.label)
            .where(_OF_STUDY, ~documents.c.gold, documents.c.split == split)
            .order_by(documents.c.position)
        )
        return {row.name: row.label for row in self.run(query)}

    def count_training_labels(self) -> dict[str, int]:
        """Return the number of training documents in each class."""
        query = (
            select(documents.c.label, func.count())
            .where(_OF_STUDY, ~documents.c.gold, documents.c.split == TRAIN)
            .group_by(documents.c.label)
        )
        return {row[0]: row[1] for row in self.run(query)}

    def read_documents(self, split: str, ids: Iterable[str]) -> dict[str, Document]:
        """Return the contents of some of a split's documents, by id."""
        query = (
            select(documents.c.name, documents.c.content)
            .where(_OF_STUDY, ~documents.c.gold, documents.c.split == split)
            .where(documents.c.name.in_(sorted(set(ids))))
        )
        return {row.name: row.content for row in self.run(query)}

    def _add_split(self, name: str, split: Split, *, gold: bool) -> None:
        rows = []
        for position, document_id in enumerate(split.ids):
            row = {
                "study_id": self.study_id,
                "gold": gold,
                "split": name,
                "position": position,
                "name": document_id,
                "label": split.labels[position],
                "content": split.contents[position],
            }
            rows.append(row)
        if rows:
            self.connection.execute(documents.insert(), rows)

    def _read_splits(self, *, gold: bool) -> dict[str, Split]:
        query = (
            select(documents.c.split, documents.c.name, documents.c.content, documents.c.label)
            .where(_OF_STUDY, documents.c.gold == gold)
            .order_by(documents.c.split, documents.c.position)
        )
        rows_by_split = defaultdict(list)
        for row in self.run(query):
            rows_by_split[row.split].append(row)
        splits = {}
        for name, rows in rows_by_split.items():
            _, ids, contents, labels = zip(*rows, strict=True)
            splits[name] = Split(ids, contents, labels)
        return splits
