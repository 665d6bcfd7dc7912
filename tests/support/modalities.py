"""One small study for each kind of documents."""

import numpy as np
import pandas as pd

from tests.support.pictures import describe_picture_study
from tests.support.studies import describe_study

KINDS_OF_DOCUMENT = ("text", "table", "image")


def make_rows(n_rows, seed):
    """Return rows whose class follows from `size`, and a little from `zone`."""
    rng = np.random.default_rng(seed)
    size, age = rng.uniform(0, 100, (2, n_rows)).round(1)
    zone = rng.choice(["east", "west"], n_rows)
    label = np.where(size + 20 * (zone == "east") > 60, "ripe", "green")
    return pd.DataFrame({"zone": zone, "age": age, "size": size, "label": label})


def describe_study_of(kind, arm):
    """Return a small study of texts, rows or pictures as a dictionary."""
    if kind == "image":
        return describe_picture_study({"documents": 3, **arm})
    if kind == "text":
        return describe_study(arm)
    splits = {"train": make_rows(60, 1), "test": make_rows(20, 2), "ood": make_rows(20, 3)}
    study = describe_study(arm, data={"table": True, **splits})
    return study | {"simulate": {"error": 0.0}}
