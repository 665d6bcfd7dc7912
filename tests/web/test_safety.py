import sqlite3

from crowdclean.web import create_app
from tests.support.studies import start
from tests.support.visitor import Visitor


def test_cookies_and_headers_are_safe_and_follow_the_proxy(sqlite_store):
    start(sqlite_store)
    app, https = create_app(sqlite_store), {"X-Forwarded-Proto": "https"}

    def join(address, headers=None):
        return (
            Visitor(app, address=address)
            .client.get("/join/tiny", headers=headers, follow_redirects=False)
            .headers
        )

    plain = join("127.0.0.1")
    assert "HttpOnly" in plain["Set-Cookie"] and "SameSite=Lax" in plain["Set-Cookie"]
    assert (
        "default-src 'none'" in plain["Document-Security-Policy"]
        and "unsafe" not in plain["Document-Security-Policy"]
    )
    secure = [
        "Secure" in each["Set-Cookie"]
        for each in (plain, join("127.0.0.1", https), join("192.0.2.7", https))
    ]
    assert secure == [False, True, False]


def test_a_class_behind_one_address_gets_in_a_flood_does_not_and_no_address_is_stored(sqlite_store):
    start(sqlite_store, crowd={"joins_per_minute": 30})
    app = create_app(sqlite_store)
    pupils = [Visitor(app, address="192.0.2.7") for _ in range(31)]
    assert [each.get("/join/tiny").status for each in pupils] == [200] * 30 + [429]
    assert (
        pupils[0].get("/join/tiny").status
        == Visitor(app, address="192.0.2.8").get("/join/tiny").status
        == 200
    )
    assert "192.0.2" not in "".join(sqlite3.connect("test.db").iterdump())
