"""A model together with documents to explain, in the form that every explainer works on."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from crowdclean.errors import DataError
from crowdclean.subjects.bag import BagSubject, split_off_counter
from crowdclean.subjects.subject import Predictor, Subject
from crowdclean.subjects.table import TableSubject
from crowdclean.subjects.text import TextSubject

__all__ = ["Predictor", "Subject", "TableSubject", "make_subject"]


def make_subject(model: Predictor, documents: Any, *, train: Any = None, counts: Any = None) -> Subject:
    """The quickest faithful way to question this model about these texts or rows.

    Args:
        train: For a table, the rows from which perturbed values are drawn.
        counts: What the model's word vectoriser gives for the texts, if that is already known.
    """
    if np.ndim(documents) == 2 if hasattr(documents, "shape") else False:
        return TableSubject(model, documents, documents if train is None else train)
    texts = _list_texts(documents)
    if parts := split_off_counter(model):
        return BagSubject(*parts, texts, counts)
    return TextSubject(model, texts)


def _list_texts(documents: str | Iterable[object]) -> list[str]:
    texts = []
    for number, text in enumerate([documents] if isinstance(documents, str) else documents):
        if not isinstance(text, str):
            raise DataError(
                f"Document {number} is {str(text)[:40]!r}, not a text. Give strings, or a DataFrame of rows."
            )
        texts.append(text)
    return texts
