"""Vectors for the meaning of words and texts, from a pretrained encoder that runs without PyTorch.

A model is named as on Hugging Face, or by its folder. It needs the extra `embeddings`.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.models.vector_cache import recall

if TYPE_CHECKING:
    from crowdclean.models.embeddings.encoder import Encoder

# What `crowdclean init` proposes for English texts.
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"

_EXTRA_PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")
_FLOATS = "<f4"

# Less text than this takes only a moment, so predicting on a usual document writes no file.
_LEAST_CACHED_CHARACTERS = 5000


def is_extra_installed() -> bool:
    """Return whether the packages that embeddings need are there."""
    return all(map(find_spec, _EXTRA_PACKAGES))


def locate_encoder(name: str, folder: Path) -> str:
    """Return the path of an encoder that is a folder beside the study file, or else its name."""
    if (folder / name).is_dir():
        return str(folder / name)
    return name


def embed_texts(texts: Sequence[str], *, model: str) -> Array:
    """Return a vector of unit length for each text, as a step for a model of your own.

    It needs the extra `embeddings`. A text without tokens gets zeros. In a pipeline, write
    `FunctionTransformer(crowdclean.embed_texts, kw_args={"model": "Xenova/all-MiniLM-L6-v2"})`.

    Args:
        texts: Words or whole texts.
        model: An ONNX encoder's name on Hugging Face, or its folder. It is downloaded on first use.

    Raises:
        ModelError: The extra is missing, or the encoder cannot be fetched or used.
    """
    return _load_encoder(model).encode(list(map(str, texts)))


def embed_with_cache(texts: Sequence[str], *, model: str, unit: str) -> Array:
    """Return what `embed_texts` does, but show progress and keep the vectors for the next run.

    Args:
        texts: Words or whole texts.
        model: The encoder's name or folder.
        unit: What the progress bar calls one of them, such as "word".
    """
    encoder = _load_encoder(model)
    if sum(map(len, texts)) < _LEAST_CACHED_CHARACTERS:
        return encoder.encode(texts)

    def compute(missing: Sequence[str]) -> list[bytes]:
        return [vector.tobytes() for vector in encoder.encode(missing).astype(_FLOATS)]

    packed = bytearray().join(recall(encoder.fingerprint, texts, compute, unit))
    return np.frombuffer(packed, _FLOATS).reshape(len(texts), -1)


def _load_encoder(model: str) -> "Encoder":
    if not is_extra_installed():
        raise ModelError(
            'Embeddings need an extra. In the crowdclean folder, run: pip install ".[embeddings]"'
        )
    from crowdclean.models.embeddings.encoder import load_encoder

    return load_encoder(model)
