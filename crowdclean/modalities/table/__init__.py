"""Rows of a table, whose features are its columns."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typing_extensions import override

from crowdclean.core.documents import TRAIN, Document, Split
from crowdclean.core.errors import SettingsError
from crowdclean.core.notes import Note
from crowdclean.data.formats import read_table
from crowdclean.data.table import Table
from crowdclean.modalities.modality import Modality, ModalityWording, Proposal, Shortcuts
from crowdclean.modalities.table import columns, id_columns, reading, repeats
from crowdclean.settings import Data, Settings, Wording

if TYPE_CHECKING:
    from crowdclean.modalities.learner import Learner
    from crowdclean.modalities.perturber import Perturber
    from crowdclean.modalities.planter import Planter
    from crowdclean.models.classifier import Classifier


class TableModality(Modality):
    """Documents that map column names to cells, which are kept as they were typed."""

    name = "table"
    feature_noun = "column"
    copies_are_leaks = False  # Two rows can agree by chance.
    planting_method = (
        "Up to five vetoed columns of a row get the values of a training row whose class is not "
        "the uncleaned model's answer. The control swaps as many other columns, if there are any."
    )

    @override
    def check_settings(self, settings: Settings) -> None:
        for gold in settings.gold:
            if gold.patterns:
                raise SettingsError(
                    f"gold {gold.name!r}: patterns cut text. For a table, use keep or remove."
                )

    @override
    def read_source(self, source: Any, data: Data) -> Table:
        return read_table(source, wanted=[data.label], sheet=data.sheet, encoding=data.encoding)

    @override
    def read_unlabelled_source(self, source: Any, data: Data) -> Table:
        return read_table(source, sheet=data.sheet, encoding=data.encoding)

    @override
    def read_documents(self, table: Table, data: Data, train: Table) -> list[Document]:
        return reading.read_rows(table, reading.list_feature_columns(train, data))

    @override
    def read_further_documents(self, table: Table, data: Data, train: Split) -> list[Document]:
        return reading.read_rows(table, list(train.contents[0]))

    @override
    def check_tables(self, tables: Iterable[Table], train: Split, data: Data) -> None:
        types = columns.find_types(train.contents, data)
        for table in tables:
            columns.require_types(table, types, data)

    @override
    def describe_reading(self, table: Table, train: Split, data: Data) -> list[Note]:
        types = columns.find_types(train.contents, data)
        notes = list(columns.describe_types(train.contents, types, data))
        if left_out := reading.find_id_columns(table, data):
            notes.append(Note(reading.describe_id_columns(left_out)))
        return notes

    @override
    def find_leaked(self, split: Split, train: Split) -> set[int]:
        return repeats.find_repeats(split, train)

    @override
    def list_parts(self, content: Document) -> frozenset[str]:
        values = repeats.read_values(content)
        return frozenset(f"{column} {value}" for column, value in enumerate(values))

    @override
    def read_unlabelled(self, given: str, data: Data) -> tuple[list[str], list[Document]]:
        return reading.read_unlabelled_rows(given, data)

    @override
    def find_listed(self, entries: Iterable[str], features: Sequence[str]) -> set[str]:
        return reading.find_listed_columns(entries, features)

    @override
    def propose(self, table: Table, label: str, text: str | None) -> Proposal:
        left_out = reading.find_id_columns(table, Data(train=table.source, table=True, label=label))
        if not left_out:
            return Proposal("a table of columns", {"table": True})
        description = f"a table of columns without {', '.join(map(repr, left_out))} (like an id)"
        return Proposal(description, {"table": True}, optional={"include": left_out})

    @override
    def make_learner(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> Learner:
        from crowdclean.modalities.table.learner import TableLearner

        return TableLearner(settings, folder, train, held_out)

    @override
    def make_planter(self, learner: Learner) -> Planter:
        from crowdclean.modalities.table.planting import ValuePlanter

        return ValuePlanter(learner.splits[TRAIN], learner.features)

    @override
    def can_scale_features(self, estimator: Any) -> bool:
        return False

    @override
    def recognises(self, documents: Any) -> bool:
        return len(getattr(documents, "shape", ())) == 2

    @override
    def make_perturber(self, classifier: Classifier, documents: Any, train: Any) -> Perturber:
        from crowdclean.modalities.table.perturber import TablePerturber

        return TablePerturber(classifier, documents, documents if train is None else train)

    @override
    def choose_wording(self, wording: Wording) -> ModalityWording:
        return ModalityWording(
            instructions=wording.table_instructions,
            endorse_instructions=wording.endorse_instructions,
            mark_scope=wording.table_mark_scope,
            prompt=wording.table_prompt,
            progress=wording.table_progress,
            example_question=wording.table_example_question,
            example_document=None,
            example_keep=[wording.table_example_keep],
            example_keep_why=wording.table_example_keep_why,
            example_veto=[wording.table_example_veto],
            example_veto_why=wording.table_example_veto_why,
        )

    @override
    def show(
        self, document: Any, features: Collection[str], *, can_add: bool = False
    ) -> dict[str, str]:
        cells = {}
        for column, cell in document.items():
            cells[str(column)] = "" if cell is None else str(cell)
        return cells

    @override
    def list_features(self, document: Any) -> Collection[str]:
        return list(document)

    @override
    def offer_features(self, document: Any, features: Collection[str]) -> list[str]:
        return [column for column in document if column not in features]

    @override
    def is_empty(self, content: Document) -> bool:
        return False  # Even an empty cell tells the model something.

    @override
    def read_visible_text(self, content: Document) -> str:
        assert isinstance(content, dict)
        return "\n".join(content.values())

    @override
    def describe_overlap(self, learner: Learner, split: str) -> None:
        return None  # Every split has the same columns.

    @override
    def find_shortcuts(self, learner: Learner, features: Sequence[str]) -> Shortcuts:
        rows = learner.splits[TRAIN].contents
        found = [name for name in features if id_columns.is_unique(columns.list_cells(rows, name))]
        return Shortcuts(found, "columns with another value in nearly every row, like an id")
