"""From masks, which are white on what should matter, to a list of concepts."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import DataError
from crowdclean.core.values import Array
from crowdclean.data.pictures import SUFFIXES, make_plain, open_picture, shrink
from crowdclean.modalities.image.document import name_concept, read_grid


def list_masked_concepts(folder: Path, train: Split) -> tuple[str, ...]:
    """Return the concepts whose patches lie mostly inside the training pictures' masks.

    The mask of CLASS/NAME.jpg is train/CLASS/NAME.png in the folder, or has another format. A
    picture without one has no say, and no mask of a held-out picture is read.

    Raises:
        DataError: There is no mask, one cannot be read, or no concept lies inside them.
    """
    concepts = []
    whiteness = []
    for picture_id, document in zip(train.ids, train.contents, strict=True):
        if file := _find_mask(folder / TRAIN / picture_id):
            grid = read_grid(document)
            concepts.append(grid.ravel())
            whiteness.append(_measure_whiteness(file, len(grid)))
    if not concepts:
        example = (Path(TRAIN) / train.ids[0]).with_suffix(".png")
        raise DataError(
            f"{folder}: it has no mask of a training picture, such as {example}. "
            "Add masks that are white on what should matter."
        )

    leads = np.bincount(np.concatenate(concepts), np.concatenate(whiteness) - 0.5)
    inside = np.flatnonzero(leads > 0).tolist()
    if not inside:
        raise DataError(
            f"{folder}: no concept lies mostly inside the masks. "
            "Check that they are white on what should matter, and black elsewhere."
        )
    return tuple(map(name_concept, inside))


def _find_mask(namesake: Path) -> Path | None:
    for suffix in (".png", *SUFFIXES):
        for file in (namesake.with_suffix(suffix), namesake.with_suffix(suffix.upper())):
            if file.exists():
                return file
    return None


def _measure_whiteness(file: Path, side: int) -> Array:
    """Return how white each patch of a mask is, from 0 to 1."""
    mask = _read_mask(file).resize((side, side), Image.Resampling.BOX)
    brightness: Array = np.asarray(mask).ravel()
    return brightness / 255


def _read_mask(file: Path) -> Image.Image:
    """Return a mask as white on black, also if it is a cut-out or has the values 0 and 1."""
    with open_picture(file) as opened:
        mask = ImageOps.exif_transpose(opened)
        if mask.has_transparency_data:
            opacity = mask.convert("RGBA").getchannel("A")
            if np.asarray(opacity).min() == 0:
                return shrink(opacity)
        if len(mask.getbands()) > 1 or mask.mode == "P":
            mask = mask.convert("L")
        if np.asarray(mask).max() == 1:
            mask = Image.fromarray(np.asarray(mask) > 0)
        return shrink(make_plain(mask)).convert("L")
