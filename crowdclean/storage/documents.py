"""A study's documents and word lists."""

from collections.abc import Iterable
from itertools import groupby

from sqlalchemy import select

from crowdclean.core.documents import TRAIN, Content, Dataset, Split
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import documents, studies

_OF_STUDY = documents.c.study_id == STUDY


class Documents(Queries):
    def add(self, dataset: Dataset) -> None:
        for gold, splits in (
            (False, {TRAIN: dataset.train, **dataset.held_out}),
            (True, dataset.gold_train),
        ):
            for name, split in splits.items():
                shared = {"study_id": self.study_id, "gold": gold, "split": name}
                rows = [
                    {
                        **shared,
                        "position": i,
                        "name": split.ids[i],
                        "label": split.labels[i],
                        "content": split.contents[i],
                    }
                    for i in range(len(split))
                ]
                self.connection.execute(documents.insert(), rows)

    def read_dataset(self, held_out: Iterable[str]) -> Dataset:
        c = documents.c
        rows = self.run(
            select(c.gold, c.split, c.name, c.content, c.label)
            .where(_OF_STUDY)
            .order_by(c.gold, c.split, c.position)
        )
        splits = {
            key: Split(*list(zip(*group, strict=True))[2:])
            for key, group in groupby(rows, lambda row: (row.gold, row.split))
        }
        return Dataset(
            train=splits[False, TRAIN],
            held_out={name: splits[False, name] for name in held_out},
            gold_train={name: split for (gold, name), split in splits.items() if gold},
            lists=self.read_lists(),
            n_leaked=self.run(select(studies.c.n_leaked).where(studies.c.id == STUDY)).scalar_one(),
        )

    def read_lists(self) -> dict[str, tuple[str, ...]]:
        lists = self.run(select(studies.c.lists).where(studies.c.id == STUDY)).scalar_one()
        return {path: tuple(lines) for path, lines in lists.items()}

    def read_labels(self, split: str) -> dict[str, str]:
        """Each document's true class by its id, in the file's order."""
        query = select(documents.c.name, documents.c.label).where(
            _OF_STUDY, ~documents.c.gold, documents.c.split == split
        )
        return {row.name: row.label for row in self.run(query.order_by(documents.c.position))}

    def read_contents(self, split: str, ids: Iterable[str]) -> dict[str, Content]:
        query = select(documents.c.name, documents.c.content).where(
            _OF_STUDY, ~documents.c.gold, documents.c.split == split
        )
        return {
            row.name: row.content
            for row in self.run(query.where(documents.c.name.in_(sorted(set(ids)))))
        }
