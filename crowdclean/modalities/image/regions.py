"""A picture with the outlines of some of its regions, ready to be drawn as SVG."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from crowdclean.core.values import Array
from crowdclean.data.pictures import decode, store_picture
from crowdclean.modalities.image.document import get_picture, name_concept, read_grid

_LONGER_SIDE = 100  # Of the drawing, in its own units.
_BADGE_RADIUS = 3.6
_MOST_CELLS = 128  # Along a side of the grid that outlines follow.


class SegmentedPicture(NamedTuple):
    """The document in an explanation that a caller of `explain` gets.

    Attributes:
        picture: The picture, as an array or a PIL image.
        segments: The number of each pixel's region, as height by width.
    """

    picture: Any
    segments: Array

    def __str__(self) -> str:
        """Return a name that depends on the pixels alone, since random draws are seeded by it."""
        digest = hashlib.sha256(np.asarray(self.picture).tobytes()).hexdigest()
        return f"picture {digest[:16]}"


class Region(NamedTuple):
    """The part of a picture that one feature covers.

    Attributes:
        number: The number of the concept or the superpixel.
        area: An SVG path that fills it.
        outline: An SVG path along its edges.
        x: Where its badge stands, from the left.
        y: The same from the top.
    """

    number: int
    area: str
    outline: str
    x: float
    y: float


@dataclass(frozen=True)
class ShownPicture:
    """What the macros in `document.html` draw.

    Attributes:
        picture: The picture, as a `data:` address.
        width: The drawing's width, in its own units.
        height: Its height.
        scale: The SVG transform from the regions' paths to those units.
        regions: The region of each listed feature, in the order of the list.
    """

    picture: str
    width: float
    height: float
    scale: str
    regions: dict[Any, Region]
    badge_radius = _BADGE_RADIUS


def show_picture(document: Any, features: Collection[Any]) -> ShownPicture:
    """Return a study's document or a `SegmentedPicture` with the regions of these features."""
    if isinstance(document, SegmentedPicture):
        picture = store_picture(document.picture)
        cells = stretch(document.segments, np.minimum(document.segments.shape, _MOST_CELLS))
        numbers = {feature: feature for feature in features}
    else:
        picture = get_picture(document)
        cells = read_grid(document)
        numbers = {name_concept(number): number for number in np.unique(cells).tolist()}

    size = np.array(decode(picture).size)
    width, height = (_LONGER_SIDE * size / size.max()).round(2).tolist()
    regions = {}
    for feature in features:
        regions[feature] = _trace(numbers[feature], cells == numbers[feature], width, height)
    scale = f"scale({width / cells.shape[1]:.4f} {height / cells.shape[0]:.4f})"
    return ShownPicture(picture, width, height, scale, regions)


def stretch(cells: Array, shape: Any) -> Array:
    """Return a grid of numbers at another height and width."""
    height, width = map(int, shape)
    grid = Image.fromarray(cells.astype(np.int32))
    return np.array(grid.resize((width, height), Image.Resampling.NEAREST))


def find_middle(is_inside: Array) -> tuple[int, int]:
    """Return the row and column of a cell amid the region's densest part."""
    padded = np.pad(is_inside, 1)
    n_neighbours = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).sum(axis=(2, 3))
    cells = np.argwhere(is_inside & (n_neighbours == n_neighbours[is_inside].max()))
    distances = np.abs(cells - np.median(cells, axis=0)).sum(axis=1)
    row, column = cells[distances.argmin()].tolist()
    return row, column


def _trace(number: int, is_inside: Array, width: float, height: float) -> Region:
    if not is_inside.any():  # A sliver of a superpixel can fall between the cells.
        return Region(number, "", "", _BADGE_RADIUS, _BADGE_RADIUS)
    area = [f"M{x} {y}h{length}v1h-{length}z" for y, x, length in _list_runs(is_inside)]
    across = [f"M{x} {y}h{length}" for y, x, length in _list_runs(_find_edges(is_inside))]
    down = [f"M{x} {y}v{length}" for x, y, length in _list_runs(_find_edges(is_inside.T))]

    row, column = find_middle(is_inside)
    x = _keep_inside((column + 0.5) / is_inside.shape[1] * width, width)
    y = _keep_inside((row + 0.5) / is_inside.shape[0] * height, height)
    return Region(number, "".join(area), "".join(across + down), x, y)


def _find_edges(is_inside: Array) -> Array:
    """Return where the region begins or ends between one row of cells and the next."""
    return np.diff(is_inside, axis=0, prepend=False, append=False)


def _list_runs(is_set: Array) -> list[tuple[int, int, int]]:
    """Return the row, the first column and the length of each run of true cells."""
    rows, columns = np.nonzero(np.diff(is_set, axis=1, prepend=False, append=False))
    starts = columns[::2]
    lengths = columns[1::2] - starts
    return list(zip(rows[::2].tolist(), starts.tolist(), lengths.tolist(), strict=True))


def _keep_inside(position: float, side: float) -> float:
    return round(max(_BADGE_RADIUS, min(position, side - _BADGE_RADIUS)), 2)
