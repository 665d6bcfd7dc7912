"""The kinds of documents. Each has a folder that holds all that is particular to it."""

from typing import Any

from crowdclean.modalities.modality import Modality
from crowdclean.modalities.table import TableModality
from crowdclean.modalities.text import TextModality
from crowdclean.settings import Settings

__all__ = ["MODALITIES", "Modality", "get_modality", "recognise_modality"]

MODALITIES: dict[str, Modality] = {
    "text": TextModality(),
    "table": TableModality(),
}


def get_modality(settings: Settings) -> Modality:
    """Return the modality of a study's documents."""
    return MODALITIES[settings.data.modality]


def recognise_modality(documents: Any) -> Modality:
    """Return the modality of documents that a caller of `explain` gave.

    Documents that no modality recognises are taken for texts.
    """
    for modality in MODALITIES.values():
        if modality.recognises(documents):
            return modality
    return MODALITIES["text"]
