"""A stand-in for an OpenAI-compatible server, which knows a page only by the messages it gets."""

import json
import re

from flask import Flask, request

from tests.support.studies import RELEVANT

_ASKED = re.compile(r'^- "([^"]+)": (a list|one answer|a text)', re.MULTILINE)
_CHECK = re.compile(r"please choose “(\w+)”\.\n\[(check-\d)")


def read_text(message):
    """Return a message's text, without its pictures."""
    content = message["content"]
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def list_offers(page, field):
    offers = []
    for listed in re.findall(rf'\[{field}: (".*?")\]', page):
        offers += json.loads(f"[{listed}]")
    return offers


def answer_well(messages):
    """Veto what is not relevant, endorse what is, pass the checks, or else choose the first."""
    texts = [read_text(message) for message in messages if message["role"] == "user"]
    page = [text for text in texts if not text.startswith("None of that")][-1]
    answers = {}
    for field, kind in _ASKED.findall(page):
        offers = list_offers(page, field)
        if kind == "a list":
            answers[field] = [name for name in offers if (name in RELEVANT) == (field == "endorse")]
        elif kind == "one answer":
            answers[field] = offers[0]
        else:
            answers[field] = "It looks at the wrong things."
    for option, field in _CHECK.findall(page):
        answers[field] = option
    return json.dumps(answers)


class StandIn:
    """The server. It answers from `script` while that lasts, and then by `answer`.

    An entry of the script is the text of a reply, or else a whole response as Flask takes it.
    """

    def __init__(self):
        self.url = None
        self.requests = []
        self.authorizations = []
        self.script = []
        self.answer = answer_well
        self.app = Flask(__name__)
        self.app.post("/v1/chat/completions")(self._complete)

    def describe(self, **keys):
        """Return a study's `simulate` section that leads here."""
        return {"chat": {"url": f"{self.url}/v1", "model": "stand-in", **keys}}

    def read_pages(self):
        """Return the last message of each request, as text."""
        return [read_text(sent["messages"][-1]) for sent in self.requests]

    def _complete(self):
        self.requests.append(request.json)
        self.authorizations.append(request.headers.get("Authorization"))
        reply = self.script.pop(0) if self.script else self.answer(request.json["messages"])
        if isinstance(reply, tuple):
            return reply
        return {"choices": [{"index": 0, "message": {"role": "assistant", "content": reply}}]}
