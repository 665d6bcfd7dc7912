"""Going through the texts of a study's settings, and telling which of them name files."""

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any, TypeAlias

# Where a text stands, such as ("gold", "keep"). An arm's own sections count as the study's.
Key: TypeAlias = tuple[str, ...]

_DOCUMENTS = {
    ("data", "train"),
    ("data", "test"),
    ("data", "ood"),
    ("data", "unlabelled"),
    ("gold", "train"),
    ("recorded", "added_ood"),
}
_LISTS = {
    ("gold", "keep"),
    ("gold", "remove"),
    ("gold", "masks"),
    ("simulate", "relevant"),
    ("simulate", "masks"),
}
_ENCODERS = {("embeddings",), ("model", "embeddings")}


def rewrite_texts(value: Any, rewrite: Callable[[Key, str], str], key: Key = ()) -> Any:
    """Return dumped settings in which each text, however deep, has been rewritten."""
    if isinstance(value, str):
        return rewrite(key[1:] if key[0] == "arm" else key, value)
    if isinstance(value, list):
        return [rewrite_texts(inner, rewrite, key) for inner in value]
    if isinstance(value, dict):
        return {name: rewrite_texts(inner, rewrite, (*key, name)) for name, inner in value.items()}
    return value


def names_documents(key: Key) -> bool:
    """Return whether the text is a file or folder of documents."""
    return key[:2] in _DOCUMENTS


def names_list(key: Key) -> bool:
    """Return whether the text is a word list, or a folder of masks that gives one."""
    return key in _LISTS


def names_encoder(key: Key) -> bool:
    """Return whether the text is a network's public name or its folder."""
    return key in _ENCODERS


def names_fitted_model(key: Key) -> bool:
    """Return whether the text is the file of the researcher's fitted model."""
    return key == ("model", "fitted")


def is_parameter(key: Key) -> bool:
    """Return whether the text is among the arguments of a model."""
    return key[:2] == ("model", "params")


def get_file_name(path: str) -> str:
    """Return the last part of a path that was written on any system."""
    return PureWindowsPath(path).name  # It takes both separators.
