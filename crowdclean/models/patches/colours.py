"""A stand-in for a network, which describes each patch by the colours in it."""

from collections.abc import Sequence

import numpy as np
from PIL.Image import Image

from crowdclean.core.values import Array

_GRID = 16
_PATCH = 4  # Pixels along a patch's side.
_LEVELS = np.linspace(0, 255, 4, dtype=np.float32)  # Of each of red, green and blue.


class Colours:
    """A `Network` whose vectors are histograms of colour. It knows nothing of shapes."""

    fingerprint = "colours-1"

    def run(self, pictures: Sequence[Image]) -> Array:
        """Return, for each picture, its whole histogram and then each patch's."""
        return np.array(list(map(_describe, pictures)))


def _describe(picture: Image) -> Array:
    side = _GRID * _PATCH
    pixels = np.asarray(picture.convert("RGB").resize((side, side)), dtype=np.float32)

    # A value between two levels is shared between them, so that like colours get like vectors.
    shares = 1 - np.abs(pixels[..., None] - _LEVELS) / _LEVELS[1]
    red, green, blue = np.moveaxis(shares.clip(0), 2, 0)
    by_pixel = np.einsum("yxr,yxg,yxb->yxrgb", red, green, blue)
    by_patch = by_pixel.reshape(_GRID, _PATCH, _GRID, _PATCH, -1).mean(axis=(1, 3))
    patches = by_patch.reshape(_GRID**2, -1)
    return np.vstack([patches.mean(axis=0), patches])
