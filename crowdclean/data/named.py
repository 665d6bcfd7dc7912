"""The data sets that a study file can ask for by name."""

from pathlib import Path

from crowdclean.data import bugs, demo, husky_wolf, religion, tumours
from crowdclean.data.table import Table

_LOADERS = {"religion": religion.load, "demo": demo.generate, "leaky-tumours": tumours.generate}
_PICTURES = {"bugs": bugs.locate, "husky-wolf": husky_wolf.locate}


def load_named(name: str) -> dict[str, Table]:
    """Return the splits "train", "test" and "ood" of a named set of texts or rows.

    "religion" is downloaded on first use. "demo" and "leaky-tumours" need no network.
    """
    return _LOADERS[name]()


def locate_pictures(name: str) -> Path:
    """Return the folder that holds those splits of a named set of pictures."""
    return _PICTURES[name]()
