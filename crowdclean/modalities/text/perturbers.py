"""Choosing how to perturb texts: as word counts where the model allows it, or else as strings."""

from collections.abc import Iterable
from typing import Any

from crowdclean.core.errors import DataError
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.text.bag_perturber import BagPerturber, split_off_counter
from crowdclean.modalities.text.string_perturber import StringPerturber
from crowdclean.models.classifier import Classifier


def make_text_perturber(classifier: Classifier, documents: Any, *, counts: Any = None) -> Perturber:
    """Return the quickest faithful perturber of these texts for this classifier.

    Args:
        classifier: The model to explain.
        documents: One text or several.
        counts: What the model's word vectoriser gives for the texts, if that is already known.
    """
    texts = _list_texts(documents)
    parts = split_off_counter(classifier)
    if parts is None:
        return StringPerturber(classifier, texts)
    counter, later_steps = parts
    return BagPerturber(counter, later_steps, texts, counts)


def _list_texts(documents: str | Iterable[object]) -> list[str]:
    if isinstance(documents, str):
        return [documents]
    texts = []
    for number, text in enumerate(documents):
        if not isinstance(text, str):
            raise DataError(
                f"Document {number} is {str(text)[:40]!r}, not a text. "
                "Give strings, or a DataFrame of rows."
            )
        texts.append(text)
    return texts
