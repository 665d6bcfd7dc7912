"""Random streams that depend only on a seed and stable names, never on the order of work."""

import hashlib
import json

import numpy as np


def derive_seed(*names: str | int) -> int:
    """A 32-bit seed that is the same for the same names on every machine."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:4])


def stream(*names: str | int) -> np.random.Generator:
    """A generator of its own for these names."""
    return np.random.default_rng(derive_seed(*names))
