"""Sentence embeddings through ONNX, without PyTorch."""

import hashlib
import json
import tempfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from crowdclean.core.cache import find_cache
from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array

_LONGEST = 256  # Tokens; the rest of a text is not read.
_BATCH_TOKENS = 4096


def embed_texts(texts: Sequence[str], *, model: str) -> Array:
    """One unit vector for each text: the mean of its tokens. `model` is a Hugging Face name or a folder."""
    tokeniser, session = _load(model)
    encodings = tokeniser.encode_batch([str(text) for text in texts])
    wanted = {each.name for each in session.get_inputs()}
    lengths = np.array([len(each.ids) for each in encodings])
    vectors: dict[int, Array] = {}
    for length in np.unique(lengths[lengths > 0]):  # Texts of one length need no padding.
        rows = np.flatnonzero(lengths == length)
        step = max(1, _BATCH_TOKENS // length)
        for batch in (rows[start : start + step] for start in range(0, len(rows), step)):
            ids = np.array([encodings[row].ids for row in batch], dtype=np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            tokens = session.run(None, {name: inputs[name] for name in wanted})[0]
            vectors.update(zip(batch.tolist(), tokens.mean(axis=1), strict=True))
    empty = np.zeros(
        session.get_outputs()[0].shape[-1] if len(vectors) < len(lengths) else 0, dtype=np.float32
    )
    return np.asarray(
        normalize([vectors.get(row, empty) for row in range(len(lengths))]), dtype=np.float32
    )


def embed_words(words: Sequence[str], *, model: str) -> Array:
    """As `embed_texts`, but kept on disk for the next run with the same model file and words."""
    with _locate(model)[1].open("rb") as file:
        key = hashlib.sha256(
            hashlib.file_digest(file, "sha256").digest() + json.dumps(list(words)).encode()
        )
    path = find_cache() / "embeddings" / f"{key.hexdigest()}.npy"
    if not path.exists():
        vectors = embed_texts(words, model=model)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as unfinished:
            np.save(unfinished, vectors)
        Path(unfinished.name).replace(path)
    return np.asarray(np.load(path))


@lru_cache
def _locate(model: str) -> tuple[Path, Path]:
    """The tokeniser's file and the model's, downloaded on first use."""
    try:
        import huggingface_hub
        import onnxruntime  # noqa: F401
    except ImportError:
        raise ModelError(
            'Embeddings need an extra. In the crowdclean folder, run: pip install ".[embeddings]"'
        ) from None
    way_out = "Name a Hugging Face model, or a folder, that has tokenizer.json and onnx/model.onnx or model.onnx."
    if (folder := Path(model)).is_dir():
        graph = next(
            (path for path in (folder / "onnx/model.onnx", folder / "model.onnx") if path.exists()),
            None,
        )
        if graph is None or not (folder / "tokenizer.json").exists():
            raise ModelError(f"{folder} holds no embedding model. {way_out}")
        return folder / "tokenizer.json", graph
    try:
        tokeniser, weights = (
            huggingface_hub.hf_hub_download(model, name)
            for name in ("tokenizer.json", "onnx/model.onnx")
        )
    except Exception as error:  # The hub's errors share no base class.
        raise ModelError(
            f"The embeddings {model!r} could not be fetched ({type(error).__name__}). {way_out}"
        ) from error
    return Path(tokeniser), Path(weights)


@lru_cache(maxsize=2)
def _load(model: str) -> tuple[Any, Any]:
    tokeniser_file, graph = _locate(model)
    import onnxruntime
    import tokenizers

    tokeniser = tokenizers.Tokenizer.from_file(str(tokeniser_file))
    tokeniser.padding = None
    tokeniser.truncation = tokenizers.Truncation(_LONGEST)
    return tokeniser.compile(), onnxruntime.InferenceSession(
        graph, providers=["CPUExecutionProvider"]
    )
