"""Calls to an OpenAI-compatible address: counted, capped, repeated if they fail, and stored."""

import os
import re
from collections.abc import Callable, Sequence
from http import HTTPStatus
from time import sleep
from typing import Any

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
)

from crowdclean.core.errors import ChatError
from crowdclean.core.notes import write_count
from crowdclean.settings import Chat
from crowdclean.simulation.chat.prompts import Message
from crowdclean.simulation.chat.stored_replies import StoredReplies

_LONGEST_WAIT_SECONDS = 120
_LONGEST_QUOTE = 300
_TRANSIENT = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_GO_ON = "The replies so far are stored, so the next run goes on from here."
_ADVICE: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "Check key_variable, and the key in that variable.",
    HTTPStatus.FORBIDDEN: "Check that the key may use this model.",
    HTTPStatus.NOT_FOUND: "Check model, and url, which usually ends in /v1.",
}
_OTHER_ADVICE = "Check url and options, and that the model can take a page of this length and kind."

_back_off = wait_exponential(multiplier=1, exp_base=4, max=_LONGEST_WAIT_SECONDS)


class _TransientError(Exception):
    def __init__(self, description: str, wait_seconds: float = 0) -> None:
        super().__init__(description)
        self.wait_seconds = wait_seconds


class ChatClient:
    """A chat model for the length of one run. `close` ends its connections.

    Attributes:
        n_calls: The calls made so far, failed ones included.
        n_stored: The replies that needed no call.
    """

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._replies = StoredReplies()
        # A proxy in the environment must not get what is meant for this computer.
        self._http = httpx.Client(timeout=chat.timeout_seconds, trust_env=not chat.is_local)
        self.n_calls = 0
        self.n_stored = 0

    def close(self) -> None:
        """End the connections."""
        self._http.close()

    def ask(
        self, messages: Sequence[Message], schema: dict[str, Any], worker: tuple[int, int]
    ) -> str:
        """Return the model's next message.

        Args:
            messages: The conversation so far.
            schema: The JSON Schema of a good reply. It is sent only under `send_schema`.
            worker: The study's seed and the worker's number. Two workers who are shown the same
                each get a reply of their own.

        Raises:
            ChatError: The server refuses or keeps failing, or `max_calls` is reached.
        """
        request: dict[str, Any] = dict(self._chat.options)
        request |= {"model": self._chat.model, "messages": messages}
        if self._chat.send_schema:
            named = {"name": "answers", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": named}
        cause = [self._chat.url, request, worker]
        reply = self._replies.find(cause)
        if reply is not None:
            self.n_stored += 1
            return reply
        reply = self._keep_trying(lambda: self._call(request))
        self._replies.add(cause, reply)
        return reply

    def _keep_trying(self, call: Callable[[], str]) -> str:
        n_tries = self._chat.retries + 1
        retrying = Retrying(
            retry=retry_if_exception_type(_TransientError),
            stop=stop_after_attempt(n_tries),
            wait=_choose_wait_seconds,
            sleep=sleep,
            reraise=True,
        )
        try:
            return retrying(call)
        except _TransientError as fault:
            raise ChatError(
                f"{self._chat.url} gave no reply to {write_count(n_tries, 'call')} ({fault}). "
                f"Check the server, and url under [simulate.chat]. {_GO_ON}"
            ) from None

    def _call(self, request: dict[str, Any]) -> str:
        if self.n_calls >= self._chat.max_calls:
            raise ChatError(
                f"The run has made {write_count(self.n_calls, 'call')}, which is "
                f"simulate.chat.max_calls, and is not finished. {_GO_ON}"
            )
        key = _read_key(self._chat)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.n_calls += 1
        try:
            address = f"{self._chat.url}/chat/completions"
            response = self._http.post(address, json=request, headers=headers)
        except httpx.RequestError as error:
            raise _TransientError(_hide(f"{type(error).__name__}: {error}", key)) from None

        reply = _find_reply(response)
        if reply is not None:
            return _hide(reply, key)
        said = " ".join(_hide(response.text, key).split())[:_LONGEST_QUOTE]
        description = f"status {response.status_code}: {said}"
        if response.is_server_error or response.status_code in _TRANSIENT:
            raise _TransientError(description, _read_retry_after(response))
        advice = _ADVICE.get(response.status_code, _OTHER_ADVICE)
        raise ChatError(f"{self._chat.url} sent no chat reply ({description}). {advice}")


def _read_key(chat: Chat) -> str | None:
    """Read the key only for a call, so that stored replies can be used without one."""
    if chat.key_variable is None:
        return None
    key = os.environ.get(chat.key_variable, "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise ChatError(
            f"simulate.chat.key_variable: the environment variable {chat.key_variable} holds no "
            "key. Set it to the key alone, with no space or accent in it."
        )
    return key


def _hide(text: str, key: str | None) -> str:
    """Take the key out of what a server says. A placeholder such as "none" is left alone."""
    if key and len(key) >= 8:
        return text.replace(key, "[the key]")
    return text


def _find_reply(response: httpx.Response) -> str | None:
    """Return the text of a chat completion, or None if the response is something else."""
    if not response.is_success:
        return None
    try:
        content = response.json()["choices"][0]["message"].get("content")
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    if not isinstance(content, str):
        return ""  # The model refused, or spent all its tokens on reasoning.
    return content.encode(errors="replace").decode()


def _read_retry_after(response: httpx.Response) -> float:
    asked = response.headers.get("Retry-After", "")
    if not asked.isdecimal():
        return 0
    return min(int(asked), _LONGEST_WAIT_SECONDS)


def _choose_wait_seconds(state: RetryCallState) -> float:
    assert state.outcome
    fault = state.outcome.exception()
    assert isinstance(fault, _TransientError)
    return max(fault.wait_seconds, _back_off(state))
