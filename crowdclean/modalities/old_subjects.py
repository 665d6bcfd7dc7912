"""A model together with documents to explain, in the form that every explainer works on."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from crowdclean.core.errors import DataError
from crowdclean.modalities.perturber import Perturber, Predictor
from crowdclean.modalities.table.perturber import TablePerturber
from crowdclean.modalities.text.bag_perturber import BagPerturber, split_off_counter
from crowdclean.modalities.text.string_perturber import StringPerturber


def make_perturber(
    model: Predictor, documents: Any, *, train: Any = None, counts: Any = None
) -> Perturber:
    """The quickest faithful way to question this model about these texts or rows.

    Args:
        train: For a table, the rows from which perturbed values are drawn.
        counts: What the model's word vectoriser gives for the texts, if that is already known.
    """
    if np.ndim(documents) == 2 if hasattr(documents, "shape") else False:
        return TablePerturber(model, documents, documents if train is None else train)
    texts = _list_texts(documents)
    if parts := split_off_counter(model):
        return BagPerturber(*parts, texts, counts)
    return StringPerturber(model, texts)


def _list_texts(documents: str | Iterable[object]) -> list[str]:
    texts = []
    for number, text in enumerate([documents] if isinstance(documents, str) else documents):
        if not isinstance(text, str):
            raise DataError(
                f"Document {number} is {str(text)[:40]!r}, not a text. Give strings, or a DataFrame of rows."
            )
        texts.append(text)
    return texts
