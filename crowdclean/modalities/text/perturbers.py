"""Choosing how to perturb texts: as word counts where the model allows it, or else as strings."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from weakref import WeakSet

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from crowdclean.core.errors import DataError
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.text.bag_perturber import BagPerturber
from crowdclean.modalities.text.counting import count_terms
from crowdclean.modalities.text.meaning.perturber import MeaningPerturber
from crowdclean.modalities.text.meaning.vectoriser import MeaningVectoriser
from crowdclean.modalities.text.string_perturber import StringPerturber
from crowdclean.modalities.text.terms import TermWeigher
from crowdclean.models.classifier import Classifier
from crowdclean.models.internals import read_idf

# The vectorisers that have passed `_weighs_alike`, which takes as long as one explanation.
_TRIED: WeakSet[TfidfVectorizer] = WeakSet()


def make_text_perturber(classifier: Classifier, documents: Any, *, counts: Any = None) -> Perturber:
    """Return the quickest faithful perturber of these texts for this classifier.

    Args:
        classifier: The model to explain.
        documents: One text or several.
        counts: What the model's word vectoriser gives for the texts, if that is already known.
    """
    texts = _list_texts(documents)
    if len(classifier.steps) > 1 and type(classifier.steps[0]) is MeaningVectoriser:
        return MeaningPerturber(classifier, texts, classifier.steps[0].reader.read(texts))
    parts = _split_off_counter(classifier)
    if parts is None:
        return StringPerturber(classifier, texts)
    counter, rest = parts
    if counts is None:
        counts = count_terms(counter, texts)
    if type(counter).transform is TfidfVectorizer.transform and counter not in _TRIED:
        weigher = rest.steps[0]
        if not _weighs_alike(counter, weigher, texts, counts):
            return StringPerturber(classifier, texts)
    return BagPerturber(counter, rest, texts, counts)


def _split_off_counter(model: Classifier) -> tuple[CountVectorizer, Classifier] | None:
    """Return the model's word counter, and the rest of the model, which takes the counts.

    Returns:
        None unless the model opens with one of scikit-learn's own vectorisers of words.
    """
    if len(model.steps) < 2:
        return None
    counter, *later_steps = model.steps
    if not isinstance(counter, CountVectorizer):
        return None
    if counter.analyzer in ("char", "char_wb") or counter.input != "content":
        return None
    if type(counter).transform is CountVectorizer.transform:
        return counter, replace(model, steps=later_steps)
    if type(counter).transform is not TfidfVectorizer.transform:
        return None

    # This vectoriser both counts and weighs, so the weighing becomes a step of its own.
    idf = read_idf(counter)
    if idf is None:
        return None
    weigher = TermWeigher(idf, counter.sublinear_tf, counter.norm).fit()
    return counter, replace(model, steps=[weigher, *later_steps])


def _weighs_alike(vectoriser: TfidfVectorizer, weigher: Any, texts: list[str], counts: Any) -> bool:
    """Try the weigher that we rebuilt from the vectoriser's fields on one text that has terms."""
    rows = np.flatnonzero(np.diff(counts.indptr))
    if len(rows) == 0:
        return True
    row = rows[0]
    differences = vectoriser.transform([texts[row]]) - weigher.transform(counts[row])
    if not np.allclose(differences.data, 0, atol=1e-5):
        return False
    _TRIED.add(vectoriser)
    return True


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
