"""A strip of examples for each concept, from which people can tell what it is without a name."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageFilter

from crowdclean.core.documents import Document
from crowdclean.core.values import Array
from crowdclean.data.pictures import decode, encode
from crowdclean.modalities.image.document import get_picture, read_grid
from crowdclean.modalities.image.regions import find_middle

N_EXAMPLES = 4
_TILE = 96
_GAP = 4
_QUALITY = 70
_WINDOW = 0.6  # The share of a picture's shorter side that an example shows.
_DIMMING = 0.6
_OUTLINE = (255, 221, 0)


def draw_strips(documents: Sequence[Document], n_concepts: int) -> list[str]:
    """Return each concept's strip as a `data:` address. The documents are training pictures."""
    grids = [read_grid(document) for document in documents]
    areas = np.array([np.bincount(grid.ravel(), minlength=n_concepts) for grid in grids])
    strips = []
    for concept in range(n_concepts):
        strip = Image.new("RGB", (N_EXAMPLES * (_TILE + _GAP) - _GAP, _TILE), "white")
        for position, row in enumerate(_choose_examples(areas[:, concept])):
            picture = decode(get_picture(documents[row]))
            tile = _draw_tile(picture, grids[row] == concept)
            strip.paste(tile, (position * (_TILE + _GAP), 0))
        strips.append(encode(strip, "WEBP", _QUALITY))
    return strips


def _choose_examples(areas: Array) -> list[int]:
    """Return pictures that have much of the concept, spread over the better third of them.

    The very largest regions are often of near-identical photos, which would all look the same.
    """
    ranked = np.argsort(-areas, kind="stable")[: np.count_nonzero(areas)]
    n_candidates = max(len(ranked) // 3, N_EXAMPLES)
    step = max(1, n_candidates // N_EXAMPLES)
    return list(ranked[::step][:N_EXAMPLES].tolist())


def _draw_tile(picture: Image.Image, is_inside: Array) -> Image.Image:
    """Return a square around the region, in which it is outlined and all else is dimmed."""
    window = _find_window(picture.size, is_inside)
    tile = picture.resize((_TILE, _TILE), box=window)
    region = Image.fromarray(is_inside.astype(np.uint8) * 255)
    region = region.resize(picture.size, Image.Resampling.NEAREST)
    region = region.resize((_TILE, _TILE), Image.Resampling.NEAREST, box=window)

    shown = tile.point(lambda value: value * (1 - _DIMMING))
    shown.paste(_OUTLINE, mask=region.filter(ImageFilter.MaxFilter(3)))
    shown.paste(tile, mask=region)
    return shown


def _find_window(size: tuple[int, int], is_inside: Array) -> tuple[float, float, float, float]:
    """Return a square inside the picture, around the region's most central patch."""
    width, height = size
    side = _WINDOW * min(size)
    row, column = find_middle(is_inside)
    left = np.clip((column + 0.5) / len(is_inside) * width - side / 2, 0, width - side)
    top = np.clip((row + 0.5) / len(is_inside) * height - side / 2, 0, height - side)
    return left, top, min(left + side, width), min(top + side, height)
