"""Planting words in a document's text, and other rows' values in its columns."""

from collections.abc import Collection

import numpy as np
from typing_extensions import override

from crowdclean.core.documents import Document
from crowdclean.modalities.mixed.documents import TEXT, get_cells, get_text
from crowdclean.modalities.planter import Planter, Planting


class MixedPlanter(Planter):
    """Plants in both parts of a document, each with its own planter."""

    def __init__(self, of_words: Planter, of_columns: Planter) -> None:
        self._of_words = of_words
        self._of_columns = of_columns

    @override
    def plant(
        self, document: Document, answer: str, vetoed: Collection[str], rng: np.random.Generator
    ) -> Planting | None:
        text = get_text(document)
        cells = get_cells(document)
        texts = self._of_words.plant(text, answer, vetoed, rng)
        rows = self._of_columns.plant(cells, answer, vetoed, rng)
        if texts is None and rows is None:
            return None
        copies = zip(texts or (text, text), rows or (cells, cells), strict=True)
        return Planting(*({TEXT: str(own_text), **get_cells(row)} for own_text, row in copies))
