from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from crowdclean.core.documents import Split
from crowdclean.modalities.image.document import add_grid
from crowdclean.modalities.image.masks import list_masked_concepts

TRAIN = Split(("cat/1.jpg",), (add_grid({}, np.array([0, 1, 0, 1])),), ("cat",))
RIGHT_HALF = np.tile(np.arange(30) >= 15, (500, 1))
WHITE = RIGHT_HALF.astype(np.uint8) * 255


def cut_out(colour):
    mask = Image.new("RGB", (30, 500), colour)
    mask.putalpha(Image.fromarray(WHITE))
    return mask


@pytest.mark.parametrize(
    ("mask", "name"),
    [
        (Image.fromarray(WHITE), "1.JPG"),
        (Image.fromarray(WHITE).convert("RGBA"), "1.png"),
        (Image.fromarray(WHITE).convert("P"), "1.gif"),
        (Image.fromarray(RIGHT_HALF), "1.png"),
        (Image.fromarray(RIGHT_HALF.astype(np.uint8)), "1.png"),
        (Image.fromarray(RIGHT_HALF.astype(np.uint16)), "1.png"),
        (Image.fromarray(RIGHT_HALF.astype(np.float32) * 0.9), "1.tif"),
        (cut_out("white"), "1.png"),
        (cut_out("brown"), "1.png"),
    ],
)
def test_every_usual_form_of_a_mask_means_the_same(mask, name):
    Path("masks/train/cat").mkdir(parents=True)
    mask.save(f"masks/train/cat/{name}")
    assert list_masked_concepts(Path("masks"), TRAIN) == ("concept 01",)
