"""scikit-learn's breast cancer data (Wolberg, Street and Mangasarian 1995) with a planted leak.

In domain, malignant cases have higher file numbers and mostly lie in one ward. Out of domain,
neither column has anything to do with the diagnosis.
"""

import numpy as np

from crowdclean.core.seeds import make_rng
from crowdclean.data.records import from_frame
from crowdclean.data.table import Table

_SPLIT_SHARES = {"train": 0.5, "test": 0.2, "ood": 0.3}
_SHARE_IN_OTHER_WARD = 0.1


def generate() -> dict[str, Table]:
    """Return the splits "train", "test" and "ood", which are the same every time."""
    from sklearn.datasets import load_breast_cancer

    bundled = load_breast_cancer(as_frame=True)
    diagnoses = bundled.target_names[bundled.target]
    frame = bundled.data.filter(like="mean ").assign(label=diagnoses)
    n_cases = len(frame)

    rng = make_rng("leaky-tumours")
    splits = rng.choice(list(_SPLIT_SHARES), n_cases, p=list(_SPLIT_SHARES.values()))
    coin_flips = rng.random(n_cases) < 0.5
    looks_malignant = np.where(splits == "ood", coin_flips, diagnoses == "malignant")

    file_numbers = rng.integers(1000, 5000, n_cases)
    file_numbers[looks_malignant] += 4000
    in_other_ward = rng.random(n_cases) < _SHARE_IN_OTHER_WARD
    wards = np.where(looks_malignant != in_other_ward, "east", "west")
    frame.insert(0, "file number", file_numbers)
    frame.insert(1, "ward", wards)

    return {
        split: from_frame(f"the {split} tumours", frame[splits == split]) for split in _SPLIT_SHARES
    }
