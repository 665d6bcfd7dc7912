"""Where downloads and embeddings are kept between runs."""

import os
from pathlib import Path


def find_cache() -> Path:
    """Return `CROWDCLEAN_CACHE`, or else the system's cache folder for crowdclean.

    The folder may not exist yet.
    """
    import pooch

    return Path(os.environ.get("CROWDCLEAN_CACHE") or pooch.os_cache("crowdclean"))


def find_data_folder() -> Path:
    """Return the folder for downloaded data sets: `CROWDCLEAN_DATA`, or else the cache."""
    return Path(os.environ.get("CROWDCLEAN_DATA") or find_cache())
