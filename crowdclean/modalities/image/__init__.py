"""Pictures, whose features are visual concepts: clusters of like patches, such as "snow".

A frozen network describes each patch of a picture once. Workers see the regions that a concept
covers, with a strip of examples from other training pictures.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import override

from crowdclean.core.documents import Dataset, Definitions, Document, Split
from crowdclean.core.errors import SettingsError
from crowdclean.core.notes import Note
from crowdclean.core.values import Array
from crowdclean.data.pictures import LONGEST_SIDE
from crowdclean.data.table import Table
from crowdclean.modalities.image import document, duplicates, given, reading, regions
from crowdclean.modalities.modality import Modality, ModalityWording, Shortcuts
from crowdclean.models.embeddings import locate_encoder
from crowdclean.models.patches import embed_pictures
from crowdclean.settings import Data, Settings, Wording

if TYPE_CHECKING:
    from crowdclean.modalities.learner import Learner
    from crowdclean.modalities.perturber import Perturber
    from crowdclean.models.classifier import Classifier


class ImageModality(Modality):
    """Documents that hold a picture, and the concept of each of its patches.

    Args:
        definitions: A study's concepts. Reading files needs none.
    """

    name = "image"
    feature_noun = "concept"
    copies_are_leaks = True

    def __init__(self, definitions: Definitions | None = None) -> None:
        self._definitions = definitions or {}

    @override
    def with_definitions(self, definitions: Definitions) -> Modality:
        return ImageModality(definitions)

    @property
    @override
    def illustrations(self) -> Mapping[str, str]:
        strips: Mapping[str, str] = self._definitions.get("strips", {})
        return strips

    @override
    def check_settings(self, settings: Settings) -> None:
        if settings.model.kind == "naive-bayes":
            raise SettingsError("model.kind: naive Bayes cannot read pictures. Use logistic.")
        for gold in settings.gold:
            if gold.patterns:
                raise SettingsError(f"gold {gold.name!r}: patterns cut text. Use masks.")
        for arm in settings.arm:
            if arm.explainer in ("contributions", "tree-path"):
                raise SettingsError(
                    f"arm {arm.name!r}: a picture's vector mixes its concepts, so "
                    f'"{arm.explainer}" cannot credit one. Use "lime", "greedy" or "rules".'
                )

    @override
    def read_source(self, source: Any, data: Data) -> Table:
        return reading.list_pictures(source, data.label)

    @override
    def read_unlabelled_source(self, source: Any, data: Data) -> Table:
        return reading.list_unlabelled_pictures(source)

    @override
    def read_documents(self, table: Table, data: Data, train: Table) -> list[Document]:
        return reading.read_pictures(table)

    @override
    def describe_reading(self, table: Table, train: Split, data: Data) -> list[Note]:
        size = f"at most {LONGEST_SIDE} pixels a side"
        return [Note(f"Pictures are stored upright, with {size}, and without their metadata.")]

    @override
    def define_features(self, dataset: Dataset, settings: Settings, folder: Path) -> Dataset:
        from crowdclean.modalities.image.definitions import define_concepts

        return define_concepts(dataset, settings, folder)

    @override
    def apply_definitions(self, dataset: Dataset, settings: Settings, folder: Path) -> Dataset:
        from crowdclean.modalities.image.definitions import apply_concepts

        return apply_concepts(dataset, settings, folder)

    @override
    def get_source(self, content: Document) -> Document:
        if not content:  # A sweep's runs store blanks.
            return content
        return document.get_field(content, document.FILE_HASH)

    @override
    def find_leaked(self, split: Split, train: Split) -> set[int]:
        return duplicates.find_copies(split.contents, train.contents)

    @override
    def list_parts(self, content: Document) -> frozenset[str]:
        return frozenset([document.get_picture(content)])

    @override
    def read_unlabelled(self, given: str, data: Data) -> tuple[list[str], list[Document]]:
        return reading.read_unlabelled_pictures(given)

    @override
    def list_given(self, documents: Any) -> Any:
        return given.list_given(documents)

    @override
    def find_listed(self, entries: Iterable[str], features: Sequence[str]) -> set[str]:
        return document.find_listed_concepts(entries, features)

    @override
    def make_learner(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> Learner:
        from crowdclean.modalities.image.learner import ImageLearner

        return ImageLearner(settings, folder, train, held_out, self._definitions)

    @override
    def embed_documents(self, contents: Sequence[Document], encoder: str, folder: Path) -> Array:
        pictures = list(map(document.get_picture, contents))
        vectors = embed_pictures(pictures, locate_encoder(encoder, folder))
        return np.array([picture.pooled.copy() for picture in vectors])

    @override
    def can_scale_features(self, estimator: Any) -> bool:
        return True

    @override
    def recognises(self, documents: Any) -> bool:
        return given.are_pictures(documents)

    @override
    def make_perturber(self, classifier: Classifier, documents: Any, train: Any) -> Perturber:
        return given.make_picture_perturber(classifier, documents)

    @override
    def choose_wording(self, wording: Wording) -> ModalityWording:
        return ModalityWording(
            instructions=wording.picture_instructions,
            endorse_instructions=wording.picture_endorse_instructions,
            mark_scope=wording.picture_mark_scope,
            prompt=wording.picture_prompt,
            progress=wording.picture_progress,
            example_question=wording.picture_example_question,
            example_document=None,
            example_keep=[wording.picture_example_keep],
            example_keep_why=wording.picture_example_keep_why,
            example_veto=[wording.picture_example_veto],
            example_veto_why=wording.picture_example_veto_why,
        )

    @override
    def show(self, document: Any, features: Collection[str], *, can_add: bool = False) -> object:
        return regions.show_picture(document, features)

    @override
    def list_features(self, content: Any) -> Collection[str]:
        return list(map(document.name_concept, np.unique(document.read_grid(content)).tolist()))

    @override
    def offer_features(self, document: Any, features: Collection[str]) -> list[str]:
        return []  # With so few concepts, the tasks list nearly all of them anyway.

    @override
    def is_empty(self, content: Document) -> bool:
        return False

    @override
    def read_visible_text(self, content: Document) -> str:
        return ""

    @override
    def describe_overlap(self, learner: Learner, split: str) -> None:
        return None  # Every patch has a nearest concept.

    @override
    def find_shortcuts(self, learner: Learner, features: Sequence[str]) -> Shortcuts:
        return Shortcuts([], "")  # It takes a person to tell a background.
