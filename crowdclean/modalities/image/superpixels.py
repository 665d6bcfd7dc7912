"""Perturbing pictures for any model, by blanking some of their superpixels with grey."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from PIL import Image
from scipy import sparse
from typing_extensions import override

from crowdclean.core.errors import ModelError
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.data.pictures import as_bytes, find_scale, make_plain, shrink
from crowdclean.modalities.image.regions import SegmentedPicture, stretch
from crowdclean.modalities.masking_perturber import MaskingPerturber
from crowdclean.models.classifier import Answers, Classifier

_N_SUPERPIXELS = 50  # SLIC takes this as a wish.
_MOST_COPIES = 32  # In one call to the model.
_MOST_BYTES = 64 * 2**20


class SuperpixelPerturber(MaskingPerturber):
    """Pictures whose features are the numbers of their own superpixels.

    The model gets copies in the form in which the picture came: a list of PIL images, or one array
    of the picture's own shape and type with the copies along a first axis.

    Args:
        model: The model to explain.
        pictures: PIL images or arrays.
    """

    modality = "image"

    def __init__(self, model: Classifier, pictures: Sequence[Any]) -> None:
        self.model = model
        self._pictures = [_Picture(picture) for picture in pictures]
        n_regions = [picture.segments.max() + 1 for picture in self._pictures]
        self.names: Sequence[Any] = range(max(n_regions))
        self.present = sparse.csr_matrix(np.array(self.names) < np.array(n_regions)[:, None])
        wholes = [picture.wrap(picture.pixels[None].copy()) for picture in self._pictures]
        self.answers = Answers.join(list(map(model.answer, wholes)))

    @override
    def get_document(self, row: int) -> SegmentedPicture:
        picture = self._pictures[row]
        return SegmentedPicture(picture.given, picture.segments)

    @override
    def propose_predicates(self) -> list[Predicate]:
        raise ModelError(
            "A superpixel belongs to one picture, so no rule can speak of it. "
            'Use "lime" or "greedy".'
        )

    @override
    def make_copies(self, row: int, switches: Array, masks: Array) -> Iterator[Any]:
        picture = self._pictures[row]
        n_copies = int(np.clip(_MOST_BYTES // picture.pixels.nbytes, 1, _MOST_COPIES))
        is_kept = masks[switches].T != 0
        for first in range(0, len(is_kept), n_copies):
            yield picture.wrap(picture.blank(is_kept[first : first + n_copies]))


class _Picture:
    """One picture with its superpixels, ready to be copied quickly."""

    def __init__(self, given: Any) -> None:
        self.given = given
        self.pixels = np.asarray(given)
        self.segments = find_superpixels(self.pixels)
        self._grey = self.pixels.dtype.type(sum(find_scale(self.pixels)) / 2)

        # Along the rows, a superpixel is a few long runs. Repeating a switch over each run is
        # many times quicker than looking it up for each pixel.
        flat = self.segments.ravel()
        starts = np.flatnonzero(np.diff(flat, prepend=-1))
        self._run_segments = flat[starts]
        self._run_lengths = np.diff(starts, append=len(flat)) * (self.pixels.size // len(flat))

    def blank(self, is_kept: Array) -> Array:
        """Return a copy for each row of booleans, in which only those superpixels are not grey."""
        shown = np.repeat(is_kept[:, self._run_segments], self._run_lengths, axis=1)
        if self.pixels.dtype == bool:  # There is no grey, so it is black.
            return np.asarray(shown & self.pixels.ravel()).reshape(-1, *self.pixels.shape)
        # Unsigned numbers wrap round here, and back again when the grey is added.
        copies = shown * (self.pixels.ravel() - self._grey)
        copies += self._grey
        return np.asarray(copies.reshape(len(is_kept), *self.pixels.shape))

    def wrap(self, copies: Array) -> Any:
        """Return copies in the form in which the picture came."""
        if isinstance(self.given, Image.Image):
            return list(map(Image.fromarray, copies))
        return copies


def find_superpixels(pixels: Array) -> Array:
    """Return the number of each pixel's superpixel, from 0. SLIC runs on a small version."""
    try:
        from skimage.segmentation import slic
    except ImportError:
        raise ModelError(
            "Superpixels need scikit-image. Run: pip install scikit-image, or in the crowdclean "
            'folder: pip install ".[images]"'
        ) from None

    small = np.asarray(shrink(make_plain(Image.fromarray(as_bytes(pixels)))))
    segments = slic(small, n_segments=_N_SUPERPIXELS, sigma=1, start_label=0)
    return stretch(segments, pixels.shape[:2])
