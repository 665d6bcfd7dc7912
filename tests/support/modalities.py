"""One small study for each kind of documents."""

import numpy as np
import pandas as pd

from tests.support.pictures import describe_picture_study
from tests.support.studies import describe_study, make_posts

KINDS_OF_DOCUMENT = ("text", "table", "image", "mixed")
MIXED_COLUMNS = ["rocket", "n links", "zone"]


def make_rows(n_rows, seed):
    """Return rows whose class follows from `size`, and a little from `zone`."""
    rng = np.random.default_rng(seed)
    size, age = rng.uniform(0, 100, (2, n_rows)).round(1)
    zone = rng.choice(["east", "west"], n_rows)
    label = np.where(size + 20 * (zone == "east") > 60, "ripe", "green")
    return pd.DataFrame({"zone": zone, "age": age, "size": size, "label": label})


def make_mixed_data(seed=0):
    """Return the `[data]` of posts with columns. Only in domain does `n links` tell the class."""
    data = {"columns": MIXED_COLUMNS}
    for number, split in enumerate(["train", "test", "ood"], seed + 1):
        posts = make_posts(40, number, shortcuts_hold=split != "ood")
        rng = np.random.default_rng(number)
        has_links = (posts["label"] == "sport") ^ (split == "ood")
        posts["rocket"] = rng.uniform(0, 100, len(posts)).round(1)
        posts["n links"] = 5 * has_links + rng.integers(3, size=len(posts))
        posts["zone"] = rng.choice(["east", "west"], len(posts))
        data[split] = posts
    return data


def describe_study_of(kind, arm):
    """Return a small study of texts, rows or pictures as a dictionary."""
    if kind == "image":
        return describe_picture_study({"documents": 3, **arm})
    if kind == "mixed":
        return describe_study(arm, data=make_mixed_data())
    if kind == "text":
        return describe_study(arm)
    splits = {"train": make_rows(60, 1), "test": make_rows(20, 2), "ood": make_rows(20, 3)}
    study = describe_study(arm, data={"table": True, **splits})
    return study | {"simulate": {"error": 0.0}}
