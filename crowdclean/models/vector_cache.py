"""Keeping a network's vectors on disk, in one file for each network.

A vector is stored under a hash of its document, so the cache holds no document. Each chunk is saved
when it is done, so an interrupted run goes on where it stopped.
"""

import hashlib
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

from tqdm.auto import tqdm

from crowdclean.core.cache import find_cache
from crowdclean.core.errors import ModelError

# From documents to their vectors, each packed into bytes.
Computer: TypeAlias = Callable[[Sequence[str]], Iterable[bytes]]

_N_CHUNKS = 100
_SMALLEST_CHUNK = 32

_IS_BYPASSED = ContextVar("is_bypassed", default=False)


@contextmanager
def bypass_cache() -> Iterator[None]:
    """Have this thread compute its vectors within the `with` block, and leave no trace on disk."""
    before = _IS_BYPASSED.set(True)
    try:
        yield
    finally:
        _IS_BYPASSED.reset(before)


def recall(
    fingerprint: str, documents: Sequence[str], compute: Computer, unit: str
) -> Iterator[bytes]:
    """Yield each document's packed vectors, after computing those that the cache lacks.

    Args:
        fingerprint: A name that changes with anything that would change the vectors.
        documents: Words, texts or stored pictures.
        compute: Runs the network.
        unit: What the progress bar calls one document, such as "word".
    """
    if _IS_BYPASSED.get():
        yield from compute(documents)
        return
    file = find_cache() / "embeddings" / f"{fingerprint}.sqlite"
    keys = [hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in documents]
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            _fill(cache, dict(zip(keys, documents, strict=True)), compute, unit)
            cache.execute("BEGIN")  # One transaction is much quicker than one for each look-up.
            for key in keys:
                yield cache.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()[0]
    except (OSError, sqlite3.Error) as error:
        raise ModelError(
            f"{file}: embeddings cannot be kept there ({error}). "
            "Delete the file, or set CROWDCLEAN_CACHE to a folder that you may write to."
        ) from error


def _fill(
    cache: sqlite3.Connection, documents: dict[bytes, str], compute: Computer, unit: str
) -> None:
    missing = []
    with cache:
        cache.execute("BEGIN")
        for key in documents:
            if not cache.execute("SELECT 1 FROM vectors WHERE key = ?", [key]).fetchone():
                missing.append(key)

    chunk_size = max(_SMALLEST_CHUNK, len(missing) // _N_CHUNKS)
    with _make_progress_bar(len(missing), unit) as progress:
        for start in range(0, len(missing), chunk_size):
            keys = missing[start : start + chunk_size]
            entries = list(zip(keys, compute([documents[key] for key in keys]), strict=True))
            with cache:
                cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", entries)
            progress.update(len(keys))


def _make_progress_bar(total: int, unit: str) -> Any:
    """Return a bar on standard error. In a log file it moves only now and then."""
    return tqdm(
        total=total,
        desc=f"Embedding {unit}s",
        unit=unit,
        disable=total == 0,
        mininterval=0.2 if sys.stderr.isatty() else 10,
    )
