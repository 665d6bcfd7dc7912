"""Calls to Prolific's REST API. The token is read from the environment and goes nowhere but into the header."""

import os
from functools import cache
from itertools import count
from time import sleep
from typing import Any, Self

import httpx

from crowdclean.core.errors import PlatformError

UNDER_WAY = ("RESERVED", "ACTIVE")
AWAITING_REVIEW = "AWAITING REVIEW"
APPROVED = "APPROVED"
PLACE_GIVEN_UP = ("RETURNED", "TIMED-OUT", "REJECTED", "SCREENED OUT")

_LONGEST_WAIT_SECONDS = 60


class NotOnPlatformError(PlatformError):
    """Prolific has no such thing."""


class UnknownResultError(PlatformError):
    """The call may or may not have taken effect."""


class Prolific:
    def __init__(self, *, n_tries: int = 4, timeout_seconds: float = 30) -> None:
        self._token = os.environ.get("PROLIFIC_TOKEN", "").strip()
        self.n_tries = n_tries
        if not (self._token and self._token.isascii() and self._token.isprintable()):
            raise PlatformError(
                "PROLIFIC_TOKEN is not set to a token. Make one in Prolific's settings, and export it."
            )
        self._client = httpx.Client(
            base_url=os.environ.get("PROLIFIC_URL", "https://api.prolific.com").rstrip("/")
            + "/api/v1/",
            headers={"Authorization": f"Token {self._token}"},
            timeout=timeout_seconds,
            verify=_load_certificates(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def call(self, method: str, path: str, *, repeatable: bool = True, **request: Any) -> Any:
        """The reply's JSON. A 429 is always tried again, since it did nothing; other faults only if `repeatable`."""
        for attempt in range(self.n_tries):
            kind, wait_seconds = UnknownResultError, 0.25 * 4**attempt
            try:
                reply = self._client.request(method, path, **request)
                if reply.is_success:
                    return reply.json()
                problem = f"{reply.status_code} {reply.text.replace(self._token, '...')[:300]}"
                if reply.status_code == 429:
                    after = reply.headers.get("Retry-After", "")
                    kind, wait_seconds = (
                        PlatformError,
                        float(after) if after.isdigit() else wait_seconds,
                    )  # type: ignore[assignment]
                elif not reply.is_server_error:
                    refusal = NotOnPlatformError if reply.status_code == 404 else PlatformError
                    raise refusal(
                        f"Prolific refused {method} {path} ({problem}). Check the token, the funds and the study there."
                    )
            except (httpx.HTTPError, ValueError) as error:
                problem = type(error).__name__
            if attempt + 1 == self.n_tries or (kind is UnknownResultError and not repeatable):
                break
            sleep(min(wait_seconds, _LONGEST_WAIT_SECONDS))
        raise kind(f"Prolific did not answer {method} {path} ({problem}). It is safe to try again.")

    def list_all(self, path: str, **query: str) -> list[dict[str, Any]]:
        """Every page. They are asked for by number, so the token never follows an address in a reply."""
        found: dict[str, dict[str, Any]] = {}
        for page in count(1):
            try:
                reply = self.call("GET", path, params={**query, "page": page, "page_size": 100})
            except NotOnPlatformError:
                if page == 1:
                    raise
                break
            new = {each["id"]: each for each in reply["results"] if each["id"] not in found}
            found |= new
            links = reply.get("_links")
            if not new or (links and not (links.get("next") or {}).get("href")):
                break
        return list(found.values())

    def list_submissions(self, study_id: str) -> list[dict[str, Any]]:
        return self.list_all("submissions/", study=study_id, ordering="started_at")

    def price(self, reward_cents: int, n_places: int) -> float:
        """What this many places cost in cents, with fees and tax."""
        reply = self.call(
            "POST",
            "study-cost-calculator/",
            json={"reward": reward_cents, "total_available_places": n_places},
        )
        return float(reply["total_cost"])

    def move_study(self, study_id: str, action: str) -> None:
        # Not repeated: the second call would be refused, and the caller reads the status again anyway.
        self.call(
            "POST", f"studies/{study_id}/transition/", json={"action": action}, repeatable=False
        )


_load_certificates = cache(httpx.create_ssl_context)
