"""Pictures as a study keeps them: upright, opaque, small and without metadata.

A stored picture is a `data:` address, so it is plain text to the database, and a page can show it
without a further request. The network sees this very picture, and never the original file.
"""

import base64
import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from crowdclean.core.errors import DataError

MAX_FILE_BYTES = 100 * 2**20
MAX_PIXELS = 80_000_000
LONGEST_SIDE = 384
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff", ".heic")

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
_QUALITY = 90
_N_CHANNELS = (1, 3, 4)
_OVERSHOOT = 0.25  # How far beyond black or white a resized array may go, as a share of white.


def store_picture(picture: Any) -> str:
    """Return the stored form of a file, a PIL image or an array. A stored picture stays as it is.

    Raises:
        DataError: It is no picture, is broken or is too large.
    """
    if is_stored(picture):
        return str(picture)
    if isinstance(picture, str | Path):
        return encode(read_picture(Path(picture)))
    if not isinstance(picture, Image.Image):
        picture = Image.fromarray(as_bytes(np.asarray(picture)))
    return encode(shrink(make_plain(picture)))


def encode(picture: Image.Image, image_format: str = "JPEG", quality: int = _QUALITY) -> str:
    """Return a picture as a `data:` address."""
    file = io.BytesIO()
    picture.save(file, image_format, quality=quality)
    return f"data:image/{image_format.lower()};base64,{base64.b64encode(file.getvalue()).decode()}"


def decode(stored: str) -> Image.Image:
    """Return the picture in a `data:` address."""
    return Image.open(io.BytesIO(read_stored_bytes(stored)))


def read_stored_bytes(stored: str) -> bytes:
    """Return the file that a `data:` address holds."""
    return base64.b64decode(stored.partition(",")[2])


def is_stored(given: Any) -> bool:
    """Return whether this is a picture in its stored form."""
    return isinstance(given, str) and given.startswith("data:image/")


def is_picture_file(given: Any) -> bool:
    """Return whether this is the path of a file that is named like a picture."""
    is_path = isinstance(given, str | Path)
    return is_path and str(given).lower().endswith(SUFFIXES) and os.path.isfile(given)  # noqa: PTH113


def inspect_picture(file: Path) -> None:
    """Raise what `read_picture` would, as far as the file's header shows it."""
    # Pillow warns of a size that we refuse.
    with warnings.catch_warnings(action="ignore"), open_picture(file):
        pass


def read_picture(file: Path, content: bytes | None = None) -> Image.Image:
    """Return a file's picture, plain and shrunk. Given its `content`, `file` only names it.

    Raises:
        DataError: The file is no picture, is broken or is too large.
    """
    with open_picture(file, content) as picture:
        picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))  # JPEG can skip the detail.
        return shrink(make_plain(picture))


@contextmanager
def open_picture(file: Path, content: bytes | None = None) -> Iterator[Image.Image]:
    """Open a file as it is. A failure, also while its pixels are read, becomes a `DataError`."""
    source = file if content is None else io.BytesIO(content)
    try:
        if content is None and file.stat().st_size > MAX_FILE_BYTES:
            raise _refuse_size(file, f"{MAX_FILE_BYTES // 2**20} MB")
        with Image.open(source, formats=_FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield picture
    except Image.DecompressionBombError:
        raise _refuse_size(file, f"{MAX_PIXELS // 10**6} megapixels") from None
    except FileNotFoundError:
        raise DataError(f"{file}: there is no such file. Check the path.") from None
    except (OSError, ValueError, SyntaxError):
        raise DataError(
            f"{file}: it is broken, or is no picture that can be read. "
            "Save it again as JPEG, PNG or WebP, or remove it."
        ) from None


def make_plain(picture: Image.Image) -> Image.Image:
    """Return the picture upright, in RGB, on white where it is transparent, with no metadata."""
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        picture = Image.fromarray(as_bytes(np.asarray(picture).astype(np.uint16)))
    elif picture.mode == "F":
        picture = Image.fromarray(as_bytes(np.asarray(picture)))
    plain = Image.new("RGB", picture.size, "white")
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        plain.paste(picture, mask=picture)
    else:
        plain.paste(picture)
    return plain


def shrink(picture: Image.Image) -> Image.Image:
    """Return the picture with no side longer than `LONGEST_SIDE`."""
    scale = min(1, LONGEST_SIDE / max(picture.size))
    width, height = (max(1, round(side * scale)) for side in picture.size)
    return picture.resize((width, height), reducing_gap=3)


def is_one_picture(given: Any) -> bool:
    """Return whether this is a single picture or file, and not a list or a batch of them."""
    if isinstance(given, np.ndarray):
        return _has_picture_shape(given)
    return isinstance(given, Image.Image | str | Path)


def require_several(given: Any) -> None:
    """Raise a `DataError` for a single picture, whose rows would each be taken for a picture."""
    if is_one_picture(given):
        raise DataError("Give the pictures as a list, also if there is only one.")


def find_scale(pixels: Any) -> tuple[float, float]:
    """Return the values that stand for black and for white in an array of pixels.

    An array that was prepared for a network is centred on 0, which is then its grey.
    """
    if pixels.dtype == np.uint16:
        return 0, 65535
    lowest, highest = float(pixels.min()), float(pixels.max())
    white = 1 if pixels.dtype.kind in "fb" and highest <= 1 + _OVERSHOOT else 255
    if lowest < -_OVERSHOOT * min(white, max(highest, 0)):
        reach = max(-lowest, highest)
        return -reach, reach
    return 0, white


def as_bytes(pixels: Any) -> Any:
    """Return an array of pixels on the scale from 0 to 255.

    Raises:
        DataError: The array is not height by width, with or without colour channels.
    """
    if not _has_picture_shape(pixels) or pixels.dtype.kind not in "fiub" or not pixels.size:
        raise DataError(
            f"An array of the shape {pixels.shape} is no picture. "
            "Give each as a PIL image, or as numbers of the shape (height, width, 3)."
        )
    if pixels.shape[2:] == (1,):
        pixels = pixels[..., 0]
    if pixels.dtype == np.uint8:
        return pixels
    black, white = find_scale(pixels)
    return ((pixels - float(black)) * (255 / (white - black))).round().clip(0, 255).astype(np.uint8)


def _has_picture_shape(pixels: Any) -> bool:
    return bool(pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in _N_CHANNELS))


def _refuse_size(file: Path, limit: str) -> DataError:
    return DataError(f"{file}: it has more than {limit}, the limit. Shrink it, or remove it.")
