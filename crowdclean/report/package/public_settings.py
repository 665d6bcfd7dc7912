"""A study's settings without secrets, addresses or the paths of the researcher's machine."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crowdclean.core.values import WITHHELD
from crowdclean.report.package import settings_text
from crowdclean.report.package.settings_text import Key, get_file_name
from crowdclean.settings import Settings

_ADDRESS = r"\b[a-z][a-z0-9+]*://[^\s<>\"]*[\w/=}]|\bwww\.\S*\w|[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_ROOT = r"~[\w.-]*[/\\]|\.\.?[/\\]|[A-Za-z]:[/\\]|\\\\|/(?=[\w.])"
_PATH = rf"(?<![\w/<}})])(?:{_ROOT})\S*\w"
_SECRET_NAME = re.compile(
    r"(^|[_-])(key|apikey|token|secret|password|passwd|auth|authorization|credentials?)$",
    re.IGNORECASE,
)
_FRAME = re.compile(r"DataFrame \d+ \((.+)\)")  # What stands for a DataFrame in the settings.
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")
_SHORTEST_SECRET = 3  # Shorter ids, such as "7", say nothing and are in every other sentence.

# The sections that hold the researcher's own sentences.
_PROSE = ("note", "question", "wording", "quiz", "survey", "simulate")
_PUBLIC_RECRUITMENT = (
    "platform",
    "id_parameter",
    "session_parameter",
    "study_parameter",
    "minutes",
    "reward",
)
_CHAT_PARAMETERS = {("simulate", "chat", "model"), ("simulate", "chat", "options")}
_NO_ADDRESS = "https://withheld.invalid"  # For settings that are refused without an address.


class Redactor:
    """Makes one study's settings and sentences fit to publish.

    Args:
        folder: The study file's folder.
        secrets: Texts that must not appear, such as participants' ids.

    Attributes:
        file_names: The public name of each path that it has met.
    """

    def __init__(self, folder: Path, secrets: Iterable[str]) -> None:
        self.file_names: dict[str, str] = {}
        self._folder = folder
        telling = {secret for secret in secrets if len(secret) >= _SHORTEST_SECRET}
        longest_first = sorted(telling, key=len, reverse=True)
        words = [rf"(?<!\w){re.escape(secret)}(?!\w)" for secret in longest_first]
        self._private = re.compile("|".join([_ADDRESS, _PATH, *words]))

    def redact(self, text: str) -> str:
        """Return a sentence without its addresses, paths and known secrets."""
        return self._private.sub(WITHHELD, text)

    @staticmethod
    def redact_addresses(text: str) -> str:
        """Return a text without its web and email addresses."""
        return re.sub(_ADDRESS, WITHHELD, text)

    def publish(self, settings: Settings) -> Settings:
        """Return settings that give the same models, and that hold nothing private."""
        values = settings.dump()
        values["recorded"] |= {"own_modules": {}, "package_hash": None}
        if settings.recorded.original:
            values["recorded"]["original"] |= {"modules": {}, "named_modules": []}
        values["recruitment"] = _publish_recruitment(values["recruitment"])
        return Settings.model_validate(settings_text.rewrite_texts(values, self._rewrite))

    def _rewrite(self, key: Key, text: str) -> str:
        if settings_text.names_documents(key) or settings_text.names_list(key):
            return self._name_file(text)
        if settings_text.names_fitted_model(key):
            return self._name_file(text)
        if settings_text.names_encoder(key):
            is_public = _HUB_NAME.fullmatch(text) and not (self._folder / text).is_dir()
            return text if is_public else self._name_file(text)
        if key == ("simulate", "chat", "url"):
            return _NO_ADDRESS
        if settings_text.is_parameter(key) or key[:3] in _CHAT_PARAMETERS:
            return self._rewrite_parameter(key[-1], text)
        if key[0] in _PROSE:
            return self.redact(text)
        return text

    def _rewrite_parameter(self, name: str, text: str) -> str:
        if _SECRET_NAME.search(name) or re.search(_ADDRESS, text):
            return WITHHELD
        if re.match(_ROOT, text):
            return self._name_file(text)
        return text

    def _name_file(self, path: str) -> str:
        """Return the file's name alone or, if another file has that too, as in "2/test.csv"."""
        if path not in self.file_names:
            frame = _FRAME.fullmatch(path)
            name = f"{frame[1]}.csv" if frame else get_file_name(path) or self._folder.name
            n_alike = sum(get_file_name(other) == name for other in self.file_names.values())
            self.file_names[path] = f"{n_alike + 1}/{name}" if n_alike else name
        return self.file_names[path]


def _publish_recruitment(values: dict[str, Any]) -> dict[str, Any]:
    """Only the listed keys stay, so that one which is added later is private."""
    public = {key: values[key] for key in _PUBLIC_RECRUITMENT}
    if values["participants"]:
        public["participants"] = WITHHELD
    if values["platform"] == "sona":
        public["return_urls"] = {"done": _NO_ADDRESS + "/{id}"}
    return public
