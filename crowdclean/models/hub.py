"""Fetching a pretrained network's files from Hugging Face, and telling when they have changed."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import huggingface_hub

from crowdclean.core.errors import ModelError


def download(model: str, patterns: list[str], markers: Sequence[str], way_out: str) -> Path:
    """Return the folder with these of a model's files.

    A model that is already there is not updated, so a study's vectors stay the same. It counts
    as being there if it has one of the `markers`: files that other programs' downloads may lack.

    Raises:
        ModelError: It cannot be fetched. The message ends with `way_out`.
    """
    fetch = partial(huggingface_hub.snapshot_download, model, allow_patterns=patterns)
    with suppress(OSError, ValueError):
        folder = Path(str(fetch(local_files_only=True)))
        has_marker = any((folder / name).exists() for name in markers)
        if has_marker and (folder / "config.json").exists():
            return folder
    try:
        return Path(str(fetch()))
    except Exception as error:  # The hub's errors share no base class.
        raise ModelError(
            f"The embeddings {model!r} could not be fetched ({type(error).__name__}). {way_out}"
        ) from error


def fingerprint_files(files: Iterable[Path], settings: object) -> str:
    """Return a short name that changes with the files' contents and with the settings."""
    digest = hashlib.sha256(repr(settings).encode())
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]
