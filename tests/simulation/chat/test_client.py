import pytest

from crowdclean.core.cache import find_cache
from crowdclean.core.errors import ChatError, SettingsError
from crowdclean.settings import Chat, parse_settings
from crowdclean.simulation.chat import client as client_module
from crowdclean.simulation.chat.client import ChatClient

HELLO = [{"role": "user", "content": "Hello"}]
KEY = "sk-not-a-real-key"


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(client_module, "sleep", seconds.append)
    return seconds


def ask(server, messages=HELLO, worker=(0, 1), **keys):
    client = ChatClient(Chat(**server.describe(**keys)["chat"]))
    try:
        return client.ask(messages, {}, worker)
    finally:
        client.close()


def test_a_reply_is_stored_under_all_that_shapes_it(server):
    server.script = list("abcdef")
    replies = [
        ask(server),
        ask(server, worker=(0, 2)),
        ask(server, worker=(1, 1)),
        ask(server, model="another"),
        ask(server, options={"temperature": 0}),
        ask(server, [{"role": "user", "content": "Bye"}]),
        ask(server, retries=0, max_calls=1, key_variable="NOT_SET"),
    ]
    assert replies == list("abcdefa")
    assert server.requests[4] == {"model": "stand-in", "messages": HELLO, "temperature": 0}


def test_a_damaged_stored_reply_is_asked_for_again(server):
    server.script = ["a", "b"]
    ask(server)
    (file,) = (find_cache() / "replies").glob("*.json")
    file.write_text("")
    assert ask(server) == "b"


def test_failures_are_retried_with_growing_waits_or_as_the_server_asks(server, waits):
    server.script = [("", 500), ("", 503), ("", 429, {"Retry-After": "40"}), "fine"]
    assert ask(server) == "fine"
    assert waits == [1, 4, 40]


def test_a_server_that_keeps_failing_ends_in_an_error(server, waits):
    server.script = [("overloaded", 503)] * 3
    with pytest.raises(ChatError, match=r"no reply to 3 calls \(status 503: overloaded\)"):
        ask(server, retries=2)


def test_failed_calls_count_towards_the_cap(server, waits):
    server.script = [("", 500)] * 4
    with pytest.raises(ChatError, match=r"made 2 calls, which is simulate\.chat\.max_calls"):
        ask(server, max_calls=2)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (("no such model", 404), "ends in /v1"),
        (("too long", 400), "a page of this length"),
        (("<html>Sign in</html>", 200), "Check url"),
        (("", 307, {"Location": "/v1/chat/completions"}), "Check url"),
    ],
)
def test_a_refusal_is_not_retried_or_followed(server, response, advice):
    server.script = [response]
    with pytest.raises(ChatError, match=advice):
        ask(server)
    assert len(server.requests) == 1


def test_only_the_named_key_is_sent_and_an_echo_of_it_is_hidden(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-never-named")
    monkeypatch.setenv("CHAT_KEY", f"{KEY}\n")
    server.script = ["a", (f"Wrong key: {KEY}", 401), f"You sent {KEY}"]
    ask(server, worker=(0, 9))
    with pytest.raises(ChatError, match=r"Wrong key: \[the key\]"):
        ask(server, key_variable="CHAT_KEY")
    assert ask(server, key_variable="CHAT_KEY") == "You sent [the key]"
    assert server.authorizations == [None, f"Bearer {KEY}", f"Bearer {KEY}"]


@pytest.mark.parametrize("value", ["", "two\nlines", "clé"])
def test_no_call_is_made_without_a_usable_key(server, monkeypatch, value):
    monkeypatch.setenv("CHAT_KEY", value)
    with pytest.raises(ChatError, match="CHAT_KEY holds no key"):
        ask(server, key_variable="CHAT_KEY")
    assert not server.requests


@pytest.mark.parametrize(
    "keys",
    [
        {"key_variable": KEY},
        {"key": KEY},
        {"url": KEY},
        {"url": f"http://me:{KEY}@localhost/v1"},
        {"url": f"http://localhost/v1?key={KEY}"},
        {"options": {"messages": KEY}},
    ],
)
def test_a_key_in_the_study_file_is_refused_and_not_repeated(keys):
    with pytest.raises(SettingsError) as refusal:
        parse_settings(Chat, {"url": "http://localhost/v1", "model": "m", **keys}, source="file")
    assert KEY not in str(refusal.value)


def test_there_is_no_default_address():
    with pytest.raises(SettingsError, match="url: this is required"):
        parse_settings(Chat, {"model": "m"}, source="file")
