"""Drawn pictures of bees and ladybirds, whose backgrounds are a planted shortcut.

In domain, bees fly in the sky and ladybirds sit on leaves. Out of domain it is the other way round.
"""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter

from crowdclean.core.cache import find_cache
from crowdclean.core.seeds import make_rng

_FOLDER = "bugs-1"  # Raise the number whenever the drawing changes.
_SIZE = 128
_N_PER_CLASS = {"train": 30, "test": 10, "ood": 20}
_BODIES = {"bee": (240, 195, 40), "ladybird": (215, 45, 35)}
_SKY = [(125, 185, 240), (165, 205, 245), (240, 245, 250)]
_LEAVES = [(60, 135, 55), (95, 165, 70), (40, 100, 50)]
_INK = (35, 30, 25)


def locate() -> Path:
    """Return the folder with the splits and the masks. They are drawn on first use."""
    folder = find_cache() / _FOLDER
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draw(Path(scratch, _FOLDER), _N_PER_CLASS)
            try:
                Path(scratch, _FOLDER).rename(folder)
            except OSError:
                if not folder.exists():  # If it does, another process was quicker.
                    raise
    return folder


def draw(folder: Path, n_per_class: Mapping[str, int]) -> None:
    """Write so many pictures of each class for each split, and their masks."""
    for split, n_pictures in n_per_class.items():
        for bug in _BODIES:
            is_in_sky = (bug == "bee") != (split == "ood")
            pictures = folder / split / bug
            masks = folder / "masks" / split / bug
            pictures.mkdir(parents=True)
            masks.mkdir(parents=True)
            for number in range(n_pictures):
                rng = make_rng("bugs", split, bug, number)
                picture = _draw_background(_SKY if is_in_sky else _LEAVES, rng)
                figure = _draw_bug(bug, rng)
                picture.paste(figure, mask=figure)
                picture.save(pictures / f"{number:02}.png")
                figure.getchannel("A").save(masks / f"{number:02}.png")


def _draw_background(colours: list[tuple[int, int, int]], rng: Generator) -> Image.Image:
    picture = Image.new("RGB", (_SIZE, _SIZE), _vary(colours[0], rng))
    pen = ImageDraw.Draw(picture)
    for colour in colours * 3:
        x, y = rng.integers(_SIZE, size=2).tolist()
        width, height = rng.integers(10, 34, size=2).tolist()
        pen.ellipse((x - width, y - height, x + width, y + height), _vary(colour, rng))
    return picture.filter(ImageFilter.GaussianBlur(1.5))


def _draw_bug(bug: str, rng: Generator) -> Image.Image:
    """Return a bug on a transparent ground, at a random angle and position."""
    figure = Image.new("RGBA", (_SIZE, _SIZE))
    pen = ImageDraw.Draw(figure)
    pen.ellipse((80, 54, 100, 74), _INK)
    pen.ellipse((34, 43, 88, 85), _vary(_BODIES[bug], rng))
    if bug == "bee":
        for x, reach in ((48, 18), (61, 21), (74, 18)):
            pen.line((x, 64 - reach, x, 64 + reach), _INK, width=4)
    else:
        pen.line((34, 64, 88, 64), _INK, width=1)
        for x, y in ((48, 55), (48, 73), (64, 51), (64, 77), (77, 57), (77, 71)):
            pen.circle((x, y), 3, _INK)
    shift = tuple(rng.integers(-26, 27, size=2).tolist())
    return figure.rotate(rng.uniform(0, 360), Image.Resampling.BICUBIC, translate=shift)


def _vary(colour: tuple[int, int, int], rng: Generator) -> tuple[int, ...]:
    return tuple(np.clip(colour + rng.integers(-14, 15, size=3), 0, 255).tolist())
