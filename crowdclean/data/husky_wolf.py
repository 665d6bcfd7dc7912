"""The photos of huskies and wolves that Malik, Fund and Saeed (2024) collected.

Their origin is not known, so they are neither shipped nor downloaded. The user brings a copy.
"""

from pathlib import Path

from crowdclean.core.cache import find_data_folder
from crowdclean.core.errors import DataError


def locate() -> Path:
    """Return the folder with the user's copy of the splits.

    Raises:
        DataError: A split is not there. The message says where to get it.
    """
    folder = find_data_folder() / "husky_wolf"
    if not all((folder / split).is_dir() for split in ("train", "test", "ood")):
        raise DataError(
            f"{folder}: the photos are not there. Get them from "
            "https://github.com/shaivimalik/covid_illegitimate_features, and copy "
            "different_backgrounds/train, different_backgrounds/test and background_swap into "
            "that folder as train, test and ood. Or set CROWDCLEAN_DATA to the folder that holds "
            "husky_wolf."
        )
    return folder
