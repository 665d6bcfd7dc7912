"""The data sets that a study file can ask for by name."""

from crowdclean.data import demo, religion, tumours
from crowdclean.data.table import Table

_LOADERS = {"religion": religion.load, "demo": demo.generate, "leaky-tumours": tumours.generate}


def load_named(name: str) -> dict[str, Table]:
    """Return the splits "train", "test" and "ood" of a named data set.

    "religion" is downloaded on first use. "demo" and "leaky-tumours" need no network.
    """
    return _LOADERS[name]()
