"""Random streams that depend only on a seed and stable names, never on the order of work."""

import hashlib
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager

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


@contextmanager
def seed_global_generators(seed: int) -> Iterator[None]:
    """Seed Python's and NumPy's global generators for the `with` block, and then restore them.

    Our own code never draws from them, but a researcher's model may.
    """
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    random.seed(seed)
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
