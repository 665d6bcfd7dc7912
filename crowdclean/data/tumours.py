"""scikit-learn's bundled breast cancer data (Wolberg, Street and Mangasarian 1995) with a planted leak.

In domain, malignant cases have higher file numbers and mostly lie in one ward. Out of domain, both are random.
"""

from crowdclean.core.seeds import stream
from crowdclean.data.table import Table, from_frame


def generate() -> dict[str, Table]:
    """The same three splits every time."""
    import numpy as np
    from sklearn.datasets import load_breast_cancer

    bundled = load_breast_cancer(as_frame=True)
    rng = stream("leaky-tumours")
    frame = bundled.data.filter(like="mean ").assign(label=bundled.target_names[bundled.target])
    split = rng.choice(["train", "test", "ood"], len(frame), p=[0.5, 0.2, 0.3])
    looks_malignant = np.where(
        split == "ood", rng.random(len(frame)) < 0.5, frame["label"] == "malignant"
    )
    frame.insert(0, "file number", rng.integers(1000, 5000, len(frame)) + 4000 * looks_malignant)
    frame.insert(
        1, "ward", np.where(looks_malignant ^ (rng.random(len(frame)) < 0.1), "east", "west")
    )
    return {
        name: from_frame(f"the {name} tumours", frame[split == name])
        for name in ("train", "test", "ood")
    }
