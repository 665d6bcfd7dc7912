"""Reading data in the way that a study file does."""

from crowdclean import load_study


def load_dataset(train, **data):
    """Return the data set of a study with these keys under `[data]`."""
    study = {"name": "s", "data": {"train": train, **data}, "arm": [{"name": "a"}]}
    return load_study(study).dataset
