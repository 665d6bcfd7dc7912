"""The kinds of documents. Each has a folder that holds all that is particular to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from crowdclean.core.documents import Definitions
from crowdclean.modalities.image import ImageModality
from crowdclean.modalities.mixed import MixedModality
from crowdclean.modalities.modality import Modality
from crowdclean.modalities.table import TableModality
from crowdclean.modalities.text import TextModality
from crowdclean.settings import Settings

if TYPE_CHECKING:
    from crowdclean.models.classifier import Classifier

__all__ = ["MODALITIES", "Modality", "get_modality", "recognise_modality"]

MODALITIES: dict[str, Modality] = {
    "image": ImageModality(),
    "text": TextModality(),
    "table": TableModality(),
    "mixed": MixedModality(),
}


def get_modality(settings: Settings, definitions: Definitions | None = None) -> Modality:
    """Return the modality of a study's documents. To train or show, give the data's definitions."""
    return MODALITIES[settings.data.modality].with_definitions(definitions or {})


def recognise_modality(documents: Any, classifier: Classifier | None = None) -> Modality:
    """Return the modality of documents that a caller of `explain` gave.

    Documents that no modality recognises are taken for texts.
    """
    for modality in MODALITIES.values():
        if classifier and modality.has_built(classifier):
            return modality
    for modality in MODALITIES.values():
        if modality.recognises(documents):
            return modality
    return MODALITIES["text"]
