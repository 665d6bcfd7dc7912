"""The section that puts a language model in the workers' place."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, StringConstraints, field_validator

from crowdclean.core.seeds import derive_seed
from crowdclean.settings.section import Count, Positive, Section

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_OWN_OPTIONS = ("model", "messages", "stream")  # The parts of a request that crowdclean decides.
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Chat(Section):
    """A chat model that `simulate` asks in the workers' place. No other command calls it."""

    url: str
    """An OpenAI-compatible address, up to `/chat/completions`, such as
    "http://localhost:8080/v1"."""
    model: _Text
    """The model's name at that address."""
    key_variable: str | None = None
    """The name of the environment variable that holds the key. Without it, no key is sent."""
    personas: tuple[_Text, ...] = ()
    """Descriptions such as "You are a nurse in a hurry." Each worker is given one by lot."""
    options: dict[str, JsonValue] = {}
    """Further fields of every request, such as { temperature = 0.7 }."""
    send_schema: bool = False
    """Ask the server to hold each reply to the page's answers, by a JSON Schema in
    `response_format`. Small models need that, but not every server can do it."""
    retries: int = Field(3, ge=0, le=10, strict=True)
    """How often a malformed reply is asked for again, and how often a failed call is repeated."""
    max_calls: Count = 200
    """The most calls in one run, retries included. A stored reply needs none."""
    timeout_seconds: Positive = 300
    """How long one call may go without an answer."""

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        """No message repeats the address, in case it holds a key."""
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError('write a whole address, such as "http://localhost:8080/v1".')
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError(
                "the address is stored and exported, so it cannot hold a password or anything "
                "after a '?'. Put the key in an environment variable, and name it in key_variable."
            )
        return parts.geturl().rstrip("/").removesuffix("/chat/completions")

    @field_validator("key_variable")
    @classmethod
    def _check_is_a_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError(
                'give the name of an environment variable, in capitals, such as "CHAT_KEY". '
                "The key itself never goes into the study file."
            )
        return name

    @field_validator("options")
    @classmethod
    def _check_options(cls, options: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name in _OWN_OPTIONS:
            if name in options:
                raise ValueError(f"crowdclean sets {name!r} itself. Remove it.")
        return options

    @property
    def is_local(self) -> bool:
        """Whether the address is on this computer."""
        return urlsplit(self.url).hostname in _LOOPBACK

    def choose_persona(self, seed: int, worker_number: int) -> str | None:
        """Return a worker's persona, if there are any.

        It is drawn by lot. Arms take workers in turn, so personas in turn could each get one arm.
        """
        if not self.personas:
            return None
        return self.personas[derive_seed(seed, "persona", worker_number) % len(self.personas)]
