"""Random streams that depend only on a seed and stable names, never on the order of work."""

import hashlib
import json

import numpy as np


def derive_seed(*names: str | int) -> int:
    """Return a 32-bit seed that is the same for the same names, on every machine.

    Args:
        *names: What the seed is for, such as the study's seed, a model's name and a purpose. Their
            order and types matter: 1 and "1" give different seeds.
    """
    digest = hashlib.sha256(json.dumps(names).encode()).digest()
    return int.from_bytes(digest[:4])


def make_rng(*names: str | int) -> np.random.Generator:
    """Return a new random generator that is seeded by these names, as in `derive_seed`."""
    return np.random.default_rng(derive_seed(*names))
