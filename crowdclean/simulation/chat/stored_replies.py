"""Replies that have been paid for, kept as a file each in the cache."""

import hashlib
import json
import secrets
from pathlib import Path

from crowdclean.core.cache import find_cache
from crowdclean.core.errors import ChatError


class StoredReplies:
    """The replies by their causes. A file holds only the reply, and is named by a hash.

    Raises:
        ChatError: The folder cannot be written to, so replies would be paid for and lost.
    """

    def __init__(self) -> None:
        self._folder = find_cache() / "replies"
        self._write(self._folder / "README", "Each file here is one reply of a chat model.\n")

    def find(self, cause: object) -> str | None:
        """Return the reply to this cause, which is any JSON value, if it is stored and whole."""
        try:
            return str(json.loads(self._locate(cause).read_bytes())["reply"])
        except (FileNotFoundError, ValueError):
            return None

    def add(self, cause: object, reply: str) -> None:
        """Store a reply."""
        self._write(self._locate(cause), json.dumps({"reply": reply}))

    def _locate(self, cause: object) -> Path:
        digest = hashlib.sha256(json.dumps(cause, sort_keys=True).encode()).hexdigest()
        return self._folder / f"{digest}.json"

    def _write(self, file: Path, text: str) -> None:
        """Write the file whole or not at all, since a run can be stopped at any moment."""
        unfinished = self._folder / f"{secrets.token_hex(8)}.part"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            unfinished.write_text(text, encoding="utf-8")
            unfinished.replace(file)
        except OSError as error:
            raise ChatError(
                f"Replies cannot be stored in {self._folder} ({error.strerror}). "
                "Set CROWDCLEAN_CACHE to a folder that you can write to."
            ) from None
