"""Small studies of drawn pictures, which need no network."""

from functools import cache
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from crowdclean import load_study
from crowdclean.data import bugs
from crowdclean.runner.start import start_study
from tests.support.studies import train_all


@cache
def _draw_once():
    scratch = TemporaryDirectory()
    bugs.draw(Path(scratch.name), {"train": 8, "test": 3, "ood": 5})
    return scratch


def describe_picture_study(arm=None, **sections):
    """Return a small study as a dictionary, and put its pictures into the folder "bugs"."""
    if not Path("bugs").exists():
        copytree(_draw_once().name, "bugs")
    splits = {split: f"bugs/{split}" for split in ("train", "test", "ood")}
    return {
        "name": "tiny",
        "data": {"images": True, **splits, **sections.pop("data", {})},
        "model": {"embeddings": "colours", **sections.pop("model", {})},
        "arm": [{"name": "crowd", "branches": [2, 1], "samples": 300, **(arm or {})}],
        "simulate": {"masks": "bugs/masks", "error": 0.0},
        **sections,
    }


def start_picture_study(store, arm=None, **sections):
    """Return a live study whose first tasks are ready."""
    study = start_study(store, load_study(describe_picture_study(arm, **sections)))
    train_all(study)
    return study


def draw_scene(seed, size=(120, 90)):
    """Return a picture of soft random blotches, which is like a photo in having edges all over."""
    blotches = np.random.default_rng(seed).integers(256, size=(9, 12, 3), dtype=np.uint8)
    return Image.fromarray(blotches).resize(size, Image.Resampling.BICUBIC)
