"""Calls to Prolific's REST API.

The token is read from the environment, and goes nowhere but into the header of a request.
"""

import os
from functools import cache
from http import HTTPStatus
from itertools import count
from time import sleep
from typing import Any, Self

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
)

from crowdclean.core.errors import PlatformError

# The statuses of a study. It can also be awaiting review.
NOT_YET_PUBLISHED = ("UNPUBLISHED", "SCHEDULED", "PUBLISHING")
ACTIVE = "ACTIVE"
PAUSED = "PAUSED"
COMPLETED = "COMPLETED"

# The statuses of a submission, which is one participant's attempt at a study.
UNDER_WAY = ("RESERVED", "ACTIVE")
AWAITING_REVIEW = "AWAITING REVIEW"
PROCESSING = "PROCESSING"  # For a short while after a review.
PAID = ("APPROVED", "PARTIALLY APPROVED")
PLACE_GIVEN_UP = ("RETURNED", "TIMED-OUT", "REJECTED", "SCREENED OUT")

_PAGE_SIZE = 100
_LONGEST_WAIT_SECONDS = 60
_back_off = wait_exponential(multiplier=0.25, exp_base=4, max=_LONGEST_WAIT_SECONDS)
_load_certificates = cache(httpx.create_ssl_context)


class RefusedError(PlatformError):
    """Prolific found fault with this one call, and not with the token or the account."""


class NotOnPlatformError(RefusedError):
    """Prolific has no such study, submission or page."""


class UnknownResultError(PlatformError):
    """The call may or may not have taken effect."""


class _TransientError(Exception):
    """One try failed for a reason that may pass, such as a timeout or a server error."""


class _RateLimitError(_TransientError):
    """Prolific answered 429, so the try is known to have had no effect."""

    def __init__(self, problem: str, retry_after: str) -> None:
        super().__init__(problem)
        self.retry_after = retry_after


class Prolific:
    """A connection to Prolific's API, for use in a `with` block.

    The token comes from `PROLIFIC_TOKEN`. `PROLIFIC_URL` can name another server.

    Args:
        n_tries: How often a call is tried, counting the first time.
        timeout_seconds: How long one try waits for the server.

    Raises:
        PlatformError: `PROLIFIC_TOKEN` is not set to a token.
    """

    def __init__(self, *, n_tries: int = 4, timeout_seconds: float = 30) -> None:
        self.n_tries = n_tries
        self._token = _read_token()
        server = os.environ.get("PROLIFIC_URL", "https://api.prolific.com").rstrip("/")
        self._client = httpx.Client(
            base_url=f"{server}/api/v1/",
            headers={"Authorization": f"Token {self._token}"},
            timeout=timeout_seconds,
            verify=_load_certificates(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def call(self, method: str, endpoint: str, *, repeatable: bool = True, **request: Any) -> Any:
        """Make one call, trying again after faults that may pass, and return the reply's JSON.

        Args:
            method: The HTTP method.
            endpoint: The address below `/api/v1/`.
            repeatable: Whether it does no harm if the call takes effect twice. If it would, the
                call is tried again only after a 429, which is known to have done nothing.
            **request: Passed on to httpx, such as `json` or `params`.

        Raises:
            NotOnPlatformError: Prolific answered 404.
            RefusedError: Prolific answered 400.
            UnknownResultError: The last try got a server error or no usable reply.
            PlatformError: Prolific refused the token, or still answered 429 at the last try.
        """
        worth_retrying = _TransientError if repeatable else _RateLimitError
        retrying = Retrying(
            retry=retry_if_exception_type(worth_retrying),
            stop=stop_after_attempt(self.n_tries),
            wait=_choose_wait_seconds,
            sleep=sleep,
            reraise=True,
        )
        try:
            return retrying(self._try_once, method, endpoint, request)
        except _RateLimitError as fault:
            raise PlatformError(_describe_failure(method, endpoint, fault)) from None
        except _TransientError as fault:
            raise UnknownResultError(_describe_failure(method, endpoint, fault)) from None

    def list_all(self, endpoint: str, **query: str) -> list[dict[str, Any]]:
        """Return the rows of every page of a list, each row once.

        Pages are asked for by number, so the token is never sent to an address taken from a reply.
        """
        rows_by_id: dict[str, dict[str, Any]] = {}
        for page in count(1):
            parameters = {**query, "page": page, "page_size": _PAGE_SIZE}
            try:
                reply = self.call("GET", endpoint, params=parameters)
            except NotOnPlatformError:
                if page == 1:
                    raise
                break  # Prolific answers 404 for a page past the end.
            new_rows = {row["id"]: row for row in reply["results"] if row["id"] not in rows_by_id}
            rows_by_id |= new_rows
            if not new_rows or _is_last_page(reply):
                break
        return list(rows_by_id.values())

    def list_submissions(self, study_id: str) -> list[dict[str, Any]]:
        """Return all the submissions to a study, oldest first."""
        return self.list_all("submissions/", study=study_id, ordering="started_at")

    def read_submission(self, submission_id: str) -> Any:
        """Return Prolific's record of a submission. Its keys differ from those in the list."""
        return self.call("GET", f"submissions/{submission_id}/")

    def approve(self, submission_id: str) -> None:
        """Approve a submission, which pays its participant. Prolific ignores a repeat."""
        self.call("POST", f"submissions/{submission_id}/transition/", json={"action": "APPROVE"})

    def read_study(self, study_id: str) -> Any:
        """Return Prolific's record of a study, with its status, reward and number of places."""
        return self.call("GET", f"studies/{study_id}/")

    def price(self, reward_cents: int, n_places: int) -> float:
        """Return what this many places cost in cents, with fees and tax."""
        order = {"reward": reward_cents, "total_available_places": n_places}
        reply = self.call("POST", "study-cost-calculator/", json=order)
        return float(reply["total_cost"])

    def set_places(self, study_id: str, n_places: int) -> Any:
        """Raise a study's total number of places, and return Prolific's new record of the study."""
        return self.call("PATCH", f"studies/{study_id}/", json={"total_available_places": n_places})

    def move_study(self, study_id: str, action: str) -> None:
        """Change a study's status with the action "PUBLISH", "PAUSE", "START" or "STOP"."""
        # A repeat would be refused if the first try had worked, and callers read the status again.
        endpoint = f"studies/{study_id}/transition/"
        self.call("POST", endpoint, json={"action": action}, repeatable=False)

    def _try_once(self, method: str, endpoint: str, request: dict[str, Any]) -> Any:
        try:
            reply = self._client.request(method, endpoint, **request)
            if reply.is_success:
                return reply.json()
        except (httpx.HTTPError, ValueError) as error:
            # Only the name is kept, because the message could quote the header with the token.
            raise _TransientError(type(error).__name__) from None

        body = reply.text.replace(self._token, "...")
        problem = f"{reply.status_code} {body[:300]}"
        if reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            raise _RateLimitError(problem, reply.headers.get("Retry-After", ""))
        if reply.is_server_error:
            raise _TransientError(problem)
        refusal = (
            f"Prolific refused {method} {endpoint} ({problem}). "
            "Check the token, the funds and the study there."
        )
        if reply.status_code == HTTPStatus.NOT_FOUND:
            raise NotOnPlatformError(refusal)
        if reply.status_code == HTTPStatus.BAD_REQUEST:
            raise RefusedError(refusal)
        raise PlatformError(refusal)


def _read_token() -> str:
    token = os.environ.get("PROLIFIC_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise PlatformError(
            "PROLIFIC_TOKEN is not set to a token. Make one in Prolific's settings, and export it."
        )
    return token


def _choose_wait_seconds(state: RetryCallState) -> float:
    """Return the wait that a 429 asked for, or else 0.25 s, 1 s, 4 s and so on, up to a minute."""
    assert state.outcome
    fault = state.outcome.exception()
    if isinstance(fault, _RateLimitError) and fault.retry_after.isdecimal():
        return min(float(fault.retry_after), _LONGEST_WAIT_SECONDS)
    return _back_off(state)


def _describe_failure(method: str, endpoint: str, fault: _TransientError) -> str:
    return f"Prolific did not answer {method} {endpoint} ({fault}). It is safe to try again."


def _is_last_page(reply: dict[str, Any]) -> bool:
    """Return whether the reply says that no page follows. One without links does not say."""
    links = reply.get("_links")
    if not links:
        return False
    next_link = links.get("next") or {}
    return not next_link.get("href")
