import re

import numpy as np
import pytest

from crowdclean.modalities.image.regions import SegmentedPicture, show_picture
from tests.support.pictures import draw_scene


@pytest.mark.parametrize("seed", range(5))
def test_a_region_is_filled_and_outlined_exactly_with_its_badge_inside(seed):
    segments = np.random.default_rng(seed).integers(3, size=(9, 12))
    shown = show_picture(SegmentedPicture(draw_scene(0), segments), [2])
    region = shown.regions[2]

    filled = np.zeros(segments.shape, dtype=bool)
    for x, y, length in np.array(re.findall(r"M(\d+) (\d+)h(\d+)", region.area), dtype=int):
        filled[y, x : x + length] = True
    assert (filled == (segments == 2)).all()

    n_shared_sides = (filled[1:] & filled[:-1]).sum() + (filled[:, 1:] & filled[:, :-1]).sum()
    perimeter = sum(map(int, re.findall(r"[hv](\d+)", region.outline)))
    assert perimeter == 4 * filled.sum() - 2 * n_shared_sides
    assert filled[int(region.y / shown.height * 9), int(region.x / shown.width * 12)]
