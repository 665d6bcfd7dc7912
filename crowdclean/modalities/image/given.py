"""The pictures that a caller gives to `explain`, and the way to perturb them."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from crowdclean.data.pictures import (
    decode,
    is_one_picture,
    is_picture_file,
    is_stored,
    make_plain,
    read_picture,
    require_several,
    store_picture,
)
from crowdclean.modalities.image.document import PICTURE
from crowdclean.modalities.image.regions import SegmentedPicture, stretch

if TYPE_CHECKING:
    from crowdclean.modalities.perturber import Perturber
    from crowdclean.models.classifier import Classifier


def are_pictures(documents: Any) -> bool:
    """Return whether these are pictures, or one picture that should have been in a list."""
    n_dimensions = getattr(documents, "ndim", None)
    if isinstance(documents, list | tuple) or n_dimensions == 1:  # Such as a column of files.
        first = next(iter(documents))
        return _is_whole_picture(first) or (isinstance(first, np.ndarray) and first.ndim > 1)
    if isinstance(documents, np.ndarray) and documents.ndim > 2:
        return True
    return _is_whole_picture(documents)


def list_given(documents: Any) -> list[Any]:
    """Return one picture or several as a list. A study's document becomes its stored picture."""
    if is_one_picture(documents):
        return [documents]
    return [entry[PICTURE] if isinstance(entry, dict) else entry for entry in documents]


def make_picture_perturber(classifier: Classifier, documents: Any) -> Perturber:
    """Return a perturber by concepts for one of our own models, and by superpixels for others."""
    from crowdclean.modalities.image.concept_perturber import ConceptPerturber
    from crowdclean.modalities.image.superpixels import SuperpixelPerturber
    from crowdclean.models.patches.concepts import ConceptPooler

    require_several(documents)
    pooler = next(iter(classifier.steps), None)
    if not isinstance(pooler, ConceptPooler):
        return SuperpixelPerturber(classifier, list(map(_open, documents)))

    stored = list(map(store_picture, documents))
    sums = pooler.read(stored)
    segmented = []
    for given, picture, own in zip(documents, stored, sums, strict=True):
        pixels = _open(picture if isinstance(given, str | Path) else given)
        segmented.append(SegmentedPicture(pixels, stretch(own.grid, np.shape(pixels)[:2])))
    head = replace(classifier, steps=classifier.steps[1:])
    return ConceptPerturber(head, pooler, sums, segmented, range(len(pooler.centres)))


def _is_whole_picture(given: Any) -> bool:
    return isinstance(given, Image.Image) or is_stored(given) or is_picture_file(given)


def _open(given: Any) -> Any:
    """Return an array as it is, and anything else as an upright PIL image in RGB."""
    if is_stored(given):
        return decode(given)
    if isinstance(given, str | Path):
        return read_picture(Path(given))
    if isinstance(given, Image.Image):
        return make_plain(given)
    return np.asarray(given)
