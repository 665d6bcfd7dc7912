"""Finding a picture again after it was resized, recompressed, brightened or mirrored."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from crowdclean.core.documents import Document
from crowdclean.core.values import Array
from crowdclean.data.pictures import decode
from crowdclean.modalities.image.document import get_picture

_SIDE = 32
_LEAST_CORRELATION = 0.8  # Unrelated photos stay under 0.4.
_LIKENESS = 0.6
_MOST_ALIKE = 3
_MOST_COLOUR_SHIFT = 12  # Out of 255.
_BLOCK = 1000


def find_copies(documents: Sequence[Document], originals: Sequence[Document]) -> set[int]:
    """Return the positions of the documents that are near-duplicates of one of the originals.

    Pictures are compared by the edges in their thumbnails. Photos of one kind often share a layout,
    such as sky above snow, but only copies have their edges in the same places.
    """
    thumbnails = _make_thumbnails(documents)
    original_thumbnails = _make_thumbnails(originals)
    original_edges = _describe_edges(original_thumbnails)

    known = set(map(get_picture, originals))
    copies = {row for row, document in enumerate(documents) if get_picture(document) in known}
    for start in range(0, len(documents), _BLOCK):
        block = thumbnails[start : start + _BLOCK]
        for variant in (block, block[:, :, ::-1]):
            correlations = _describe_edges(variant) @ original_edges.T
            # A picture that is like many is of a kind in which all are, as from a fixed camera.
            correlations[(correlations >= _LIKENESS).sum(axis=1) > _MOST_ALIKE] = 0
            for row, original in np.argwhere(correlations >= _LEAST_CORRELATION).tolist():
                if _have_same_colours(variant[row], original_thumbnails[original]):
                    copies.add(start + row)
    return copies


def _make_thumbnails(documents: Sequence[Document]) -> Array:
    thumbnails = []
    for document in documents:
        picture = decode(get_picture(document))
        picture.draft("RGB", (2 * _SIDE, 2 * _SIDE))
        thumbnails.append(np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.LANCZOS)))
    return np.array(thumbnails)


def _describe_edges(thumbnails: Array) -> Array:
    """Return a vector of unit length for each thumbnail. A picture of one colour gets zeros."""
    brightness = thumbnails.mean(axis=-1, dtype=np.float32)
    steps = [np.diff(brightness, axis=axis).reshape(len(thumbnails), -1) for axis in (1, 2)]
    edges = np.hstack(steps)
    # Without the root, one strong horizon would outweigh all the detail.
    edges = np.sign(edges) * np.sqrt(np.abs(edges))
    return np.asarray(edges / np.maximum(np.linalg.norm(edges, axis=1, keepdims=True), 1e-6))


def _have_same_colours(first: Array, second: Array) -> bool:
    """The same animal before another background is a new picture. A brighter one is not."""
    shifts = first.astype(float) - second
    shifts -= shifts.mean(axis=-1, keepdims=True)
    return bool(np.sqrt((shifts**2).mean()) <= _MOST_COLOUR_SHIFT)
