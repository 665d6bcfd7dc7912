"""Vectors for the patches of pictures, from a frozen network.

A network is named as on Hugging Face, or by its folder, and needs the extra `images`. The name
"colours" stands for a simple description by colour, which needs no download.
"""

import io
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.util import find_spec
from typing import NamedTuple, Protocol

import numpy as np
from PIL.Image import Image

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.data.pictures import decode
from crowdclean.models.patches.colours import Colours
from crowdclean.models.vector_cache import recall

COLOURS = "colours"

_EXTRA_PACKAGES = ("huggingface_hub", "torch", "transformers")
_BATCH_SIZE = 16

# Fewer pictures than this take only a moment, so predicting on a few writes no file.
_FEWEST_CACHED = 9


class Network(Protocol):
    """Something that describes each patch of a square grid over a picture."""

    @property
    def fingerprint(self) -> str:
        """A name that changes with anything that would change the vectors."""

    def run(self, pictures: Sequence[Image]) -> Array:
        """Return, for each picture, its pooled vector and then each patch's, row by row."""


class PictureVectors(NamedTuple):
    """What a network makes of one picture. Every vector has unit length.

    Attributes:
        pooled: The network's own vector for the whole picture.
        patches: A vector for each patch, row by row from the top left.
    """

    pooled: Array
    patches: Array


def embed_pictures(pictures: Sequence[str], network_name: str) -> Iterator[PictureVectors]:
    """Yield the vectors of each stored picture, so that only a few are in memory at a time.

    Many pictures show their progress, and their vectors are kept for the next run.
    """
    network = load_network(network_name)
    compute = partial(_compute, network)
    if len(pictures) < _FEWEST_CACHED or network_name == COLOURS:
        packed: Iterator[bytes] = compute(pictures)
    else:
        packed = recall(network.fingerprint, pictures, compute, "picture")
    for entry in packed:
        vectors = np.load(io.BytesIO(entry)).astype(np.float32)
        yield PictureVectors(vectors[0], vectors[1:])


@cache
def load_network(name: str) -> Network:
    """Return the network of this name. Its weights are read only when it first runs."""
    if name == COLOURS:
        return Colours()
    if not all(map(find_spec, _EXTRA_PACKAGES)):
        raise ModelError(
            'Pictures need an extra. In the crowdclean folder, run: pip install ".[images]"'
        )
    from crowdclean.models.patches.pretrained import PretrainedNetwork

    return PretrainedNetwork(name)


def _compute(network: Network, pictures: Sequence[str]) -> Iterator[bytes]:
    """Yield each picture's vectors in half precision, whether or not they will be cached."""
    for start in range(0, len(pictures), _BATCH_SIZE):
        batch = network.run(list(map(decode, pictures[start : start + _BATCH_SIZE])))
        lengths = np.linalg.norm(batch, axis=-1, keepdims=True)
        for vectors in batch / np.maximum(lengths, 1e-12):
            file = io.BytesIO()
            np.save(file, vectors.astype(np.float16))
            yield file.getvalue()
