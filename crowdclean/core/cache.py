"""Where downloads and embeddings are kept between runs."""

import os
from pathlib import Path


def find_cache() -> Path:
    """The user's cache folder for crowdclean."""
    import pooch

    return Path(os.environ.get("CROWDCLEAN_CACHE") or pooch.os_cache("crowdclean"))


def find_data_folder() -> Path:
    """The folder that holds downloaded data sets."""
    return Path(os.environ.get("CROWDCLEAN_DATA") or find_cache())
