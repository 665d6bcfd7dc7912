"""Texts with columns beside them. Words and columns are both features."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from typing_extensions import override

from crowdclean.core.documents import Document, Split
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.notes import Note
from crowdclean.core.values import Array
from crowdclean.data.formats import read_table
from crowdclean.data.ids import read_ids
from crowdclean.data.lists import strip_bullet
from crowdclean.data.table import Table
from crowdclean.data.unlabelled import names_a_file
from crowdclean.modalities.mixed import reading
from crowdclean.modalities.mixed.documents import get_cells, get_text, is_marked
from crowdclean.modalities.modality import Modality, ModalityWording, Shortcuts
from crowdclean.modalities.table import TableModality
from crowdclean.modalities.text import TextModality
from crowdclean.settings import Data, Settings, Wording

if TYPE_CHECKING:
    from crowdclean.modalities.learner import Learner
    from crowdclean.modalities.perturber import Perturber
    from crowdclean.modalities.planter import Planter
    from crowdclean.models.classifier import Classifier

_TEXT = TextModality()
_TABLE = TableModality()


class ShownParts(NamedTuple):
    """What the templates of texts and of tables need to show a document's two parts."""

    text: object
    cells: object


class MixedModality(Modality):
    """Documents as `documents.py` describes them. Each part is left to its own modality."""

    name = "mixed"
    feature_noun = "feature"
    copies_are_leaks = True
    planting_method = f"{_TEXT.planting_method} {_TABLE.planting_method}"

    @override
    def check_settings(self, settings: Settings) -> None:
        _TEXT.check_settings(settings)
        for gold in settings.gold:
            if gold.patterns:
                raise SettingsError(
                    f"gold {gold.name!r}: patterns are for texts alone. Use keep, remove or train."
                )

    @override
    def read_source(self, source: Any, data: Data) -> Table:
        wanted = [data.text, data.label, *data.columns]
        return read_table(source, wanted=wanted, sheet=data.sheet, encoding=data.encoding)

    @override
    def read_unlabelled_source(self, source: Any, data: Data) -> Table:
        wanted = [data.text, *data.columns]
        return read_table(source, wanted=wanted, sheet=data.sheet, encoding=data.encoding)

    @override
    def read_documents(self, table: Table, data: Data, train: Table) -> list[Document]:
        return reading.read_documents(table, data)

    @override
    def check_tables(self, tables: Iterable[Table], train: Split, data: Data) -> None:
        _TABLE.check_tables(tables, reading.take_plain_rows(train), data)

    @override
    def describe_reading(self, table: Table, train: Split, data: Data) -> list[Note]:
        return reading.describe_columns(train, data)

    @override
    def find_leaked(self, split: Split, train: Split) -> set[int]:
        return _TEXT.find_leaked(split, train)

    @override
    def list_parts(self, content: Document) -> frozenset[str]:
        return _TEXT.list_parts(get_text(content)) | _TABLE.list_parts(get_cells(content))

    @override
    def read_unlabelled(self, given: str, data: Data) -> tuple[list[str], list[Document]]:
        if not names_a_file(given):
            raise DataError(
                f"{given[:60]}: there is no such file. This study's documents have columns beside "
                f"their text, so give a table with {', '.join([data.text, *data.columns])}."
            )
        table = self.read_unlabelled_source(Path(given), data)
        return read_ids(table), reading.read_documents(table, data)

    @override
    def list_given(self, documents: Any) -> Any:
        return [documents] if isinstance(documents, str | Mapping) else documents

    @override
    def find_listed(self, entries: Iterable[str], features: Sequence[str]) -> set[str]:
        lines = [strip_bullet(entry).strip() for entry in entries]
        words = _TEXT.find_listed([line for line in lines if not is_marked(line)], features)
        return words | _TABLE.find_listed(filter(is_marked, lines), [*filter(is_marked, features)])

    @override
    def make_learner(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> Learner:
        from crowdclean.modalities.mixed.learner import MixedLearner

        return MixedLearner(settings, folder, train, held_out)

    @override
    def make_planter(self, learner: Learner) -> Planter:
        from crowdclean.modalities.mixed.planting import MixedPlanter

        words, columns = _split_learner(learner)
        return MixedPlanter(_TEXT.make_planter(words), _TABLE.make_planter(columns))

    @override
    def embed_documents(self, contents: Sequence[Document], encoder: str, folder: Path) -> Array:
        return _TEXT.embed_documents(list(map(get_text, contents)), encoder, folder)

    @override
    def can_scale_features(self, estimator: Any) -> bool:
        return _TEXT.can_scale_features(estimator)

    @override
    def recognises(self, documents: Any) -> bool:
        return False  # They look like a table's rows. Only their model tells them apart.

    @override
    def has_built(self, classifier: Classifier) -> bool:
        from crowdclean.modalities.mixed.steps import PartsReader

        return bool(classifier.steps) and isinstance(classifier.steps[0], PartsReader)

    @override
    def make_perturber(self, classifier: Classifier, documents: Any, train: Any) -> Perturber:
        from crowdclean.modalities.mixed.perturber import make_mixed_perturber

        if not self.has_built(classifier):  # The researcher's original model reads only the text.
            return _TEXT.make_perturber(classifier, documents, train)
        return make_mixed_perturber(classifier, documents, train)

    @override
    def choose_wording(self, wording: Wording) -> ModalityWording:
        of_text = _TEXT.choose_wording(wording)
        instructions = f"{of_text.instructions}\n\n{wording.about_columns}"
        return replace(of_text, instructions=instructions, prompt=wording.columns_prompt)

    @override
    def show(
        self, document: Any, features: Collection[str], *, can_add: bool = False
    ) -> ShownParts:
        words = [feature for feature in features if feature not in get_cells(document)]
        text = _TEXT.show(get_text(document), words, can_add=can_add)
        return ShownParts(text, _TABLE.show(get_cells(document), features))

    @override
    def list_features(self, document: Any) -> Collection[str]:
        return [*_TEXT.list_features(get_text(document)), *get_cells(document)]

    @override
    def offer_features(self, document: Any, features: Collection[str]) -> list[str]:
        columns = _TABLE.offer_features(get_cells(document), features)
        return [*columns, *_TEXT.offer_features(get_text(document), features)]

    @override
    def is_empty(self, content: Document) -> bool:
        return False  # Its columns tell the model something.

    @override
    def read_visible_text(self, content: Document) -> str:
        return _TABLE.read_visible_text(content)

    @override
    def describe_overlap(self, learner: Learner, split: str) -> str:
        words, _ = _split_learner(learner)
        return _TEXT.describe_overlap(words, split)

    @override
    def find_shortcuts(self, learner: Learner, features: Sequence[str]) -> Shortcuts:
        words, columns = _split_learner(learner)
        only_words = [feature for feature in features if feature not in columns.features]
        return _TEXT.find_shortcuts(words, only_words)


def _split_learner(learner: Learner) -> tuple[Learner, Learner]:
    from crowdclean.modalities.mixed.learner import MixedLearner

    assert isinstance(learner, MixedLearner)
    return learner.words, learner.columns
