"""Keeping vectors on disk, in one file for each encoder.

A vector is stored under a hash of its text, so the cache holds no document. Each chunk is saved
when it is done, so an interrupted run goes on where it stopped.
"""

import hashlib
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from crowdclean.core.cache import find_cache
from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.models.embeddings.encoder import Encoder

_N_CHUNKS = 100
_SMALLEST_CHUNK = 32
_FLOATS = "<f4"


def encode_with_cache(encoder: Encoder, texts: Sequence[str], unit: str) -> Array:
    """Return the texts' vectors, running the encoder only on those that the cache lacks."""
    file = find_cache() / "embeddings" / f"{encoder.fingerprint}.sqlite"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            return _look_up_or_encode(cache, encoder, texts, unit)
    except (OSError, sqlite3.Error) as error:
        raise ModelError(
            f"{file}: embeddings cannot be kept there ({error}). "
            "Delete the file, or set CROWDCLEAN_CACHE to a folder that you may write to."
        ) from error


def _look_up_or_encode(
    cache: sqlite3.Connection, encoder: Encoder, texts: Sequence[str], unit: str
) -> Array:
    keys = [hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in texts]
    vectors = np.empty((len(texts), encoder.n_dimensions), dtype=_FLOATS)
    missing = []
    with cache:
        cache.execute("BEGIN")  # One transaction is much quicker than one for each look-up.
        for row, key in enumerate(keys):
            found = cache.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()
            if found:
                vectors[row] = np.frombuffer(found[0], _FLOATS)
            else:
                missing.append(row)

    chunk_size = max(_SMALLEST_CHUNK, len(missing) // _N_CHUNKS)
    with _make_progress_bar(len(missing), unit) as progress:
        for start in range(0, len(missing), chunk_size):
            rows = missing[start : start + chunk_size]
            vectors[rows] = encoder.encode([texts[row] for row in rows])
            entries = [(keys[row], vectors[row].tobytes()) for row in rows]
            with cache:
                cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", entries)
            progress.update(len(rows))
    return vectors


def _make_progress_bar(total: int, unit: str) -> Any:
    """Return a bar on standard error. In a log file it moves only now and then."""
    return tqdm(
        total=total,
        desc=f"Embedding {unit}s",
        unit=unit,
        disable=total == 0,
        mininterval=0.2 if sys.stderr.isatty() else 10,
    )
