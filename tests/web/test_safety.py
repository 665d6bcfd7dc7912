import sqlite3

from crowdclean.web import create_app
from tests.support.studies import start
from tests.support.visitor import Visitor


def read_join_headers(app, address, request_headers=None):
    """Return the headers of the first reply to a new worker who comes from this address."""
    client = Visitor(app, address=address).client
    return client.get("/join/tiny", headers=request_headers, follow_redirects=False).headers


def test_cookies_and_headers_are_safe(sqlite_store):
    start(sqlite_store)
    headers = read_join_headers(create_app(sqlite_store), "127.0.0.1")
    assert "HttpOnly" in headers["Set-Cookie"]
    assert "SameSite=Lax" in headers["Set-Cookie"]
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_cookie_is_secure_only_if_a_proxy_on_this_machine_reports_https(sqlite_store):
    start(sqlite_store)
    app = create_app(sqlite_store)
    https = {"X-Forwarded-Proto": "https"}
    assert "Secure" not in read_join_headers(app, "127.0.0.1")["Set-Cookie"]
    assert "Secure" in read_join_headers(app, "127.0.0.1", https)["Set-Cookie"]
    assert "Secure" not in read_join_headers(app, "192.0.2.7", https)["Set-Cookie"]


def test_a_class_behind_one_address_gets_in_a_flood_does_not_and_no_address_is_stored(sqlite_store):
    start(sqlite_store, crowd={"joins_per_minute": 30})
    app = create_app(sqlite_store)
    pupils = [Visitor(app, address="192.0.2.7") for _ in range(31)]
    statuses = [pupil.get("/join/tiny").status for pupil in pupils]
    assert statuses == [200] * 30 + [429]

    neighbour = Visitor(app, address="192.0.2.8")
    assert pupils[0].get("/join/tiny").status == 200
    assert neighbour.get("/join/tiny").status == 200
    assert "192.0.2" not in "".join(sqlite3.connect("test.db").iterdump())
