"""A study's picture as it is stored, and the names of its concepts."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np

from crowdclean.core.documents import Document
from crowdclean.core.values import Array

PICTURE = "picture"  # The key of the picture itself, as a `data:` address.
FILE_HASH = "sha256"  # The key of its file's hash.
GRID = "concepts"  # The key of each patch's concept: two hexadecimal digits each, row by row.

_TYPED_CONCEPT = re.compile(r"(?:concept\s*)?(\d{1,3})", re.IGNORECASE)


def name_concept(number: int) -> str:
    """Return the name under which a concept is voted on and exported, such as "concept 07"."""
    return f"concept {number:02}"


def find_listed_concepts(entries: Iterable[str], features: Sequence[str]) -> set[str]:
    """Return the concepts that entries such as "concept 07" or "7" name."""
    matches = [_TYPED_CONCEPT.fullmatch(entry.strip()) for entry in entries]
    return {name_concept(int(match[1])) for match in matches if match}.intersection(features)


def get_field(document: Document, key: str) -> str:
    """Return one of a picture's three fields."""
    assert isinstance(document, dict)
    return document[key]


def get_picture(document: Document) -> str:
    """Return a document's picture as a `data:` address."""
    return get_field(document, PICTURE)


def add_grid(document: Document, assigned: Array) -> Document:
    """Return the document with the concept of each of its patches."""
    assert isinstance(document, dict)
    return document | {GRID: bytes(assigned.tolist()).hex()}


def read_grid(document: Document) -> Array:
    """Return the concept of each patch of a document, as rows by columns."""
    assigned = np.frombuffer(bytes.fromhex(get_field(document, GRID)), np.uint8).astype(int)
    return assigned.reshape(math.isqrt(len(assigned)), -1)
