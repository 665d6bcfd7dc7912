import logging
import sqlite3

import pytest

from crowdclean import open_results, runner
from crowdclean.core.errors import PlatformError
from crowdclean.recruitment.prolific import (
    NotOnPlatformError,
    Prolific,
    RefusedError,
    UnknownResultError,
)
from crowdclean.recruitment.sync import sync_places
from tests.support.prolific import TOKEN
from tests.support.recruiting import launch


def fail_first(platform, *statuses):
    """Have the next calls fail with these statuses, and later ones succeed."""
    faults = iter([("before", status) for status in statuses])
    platform.fault = lambda request: next(faults, None)


def test_server_errors_back_off_and_end_in_an_unknown_result(platform):
    fail_first(platform, 500, 502, 503, 504)
    with Prolific() as prolific, pytest.raises(UnknownResultError, match=r"GET studies/ \(504"):
        prolific.call("GET", "studies/")
    assert platform.waits == [0.25, 1, 4]


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("3600", 60), ("soon", 0.25)])
def test_a_429_waits_as_long_as_it_asks_up_to_a_minute(platform, header, seconds):
    platform.retry_after = header
    fail_first(platform, 429)
    with Prolific() as prolific:
        assert prolific.call("GET", "studies/")["results"] == []
    assert platform.waits == [seconds]


def test_a_call_that_is_not_repeatable_is_tried_again_only_after_a_429(platform):
    fail_first(platform, 429, 500)
    with Prolific() as prolific, pytest.raises(UnknownResultError, match="500"):
        prolific.call("GET", "studies/", repeatable=False)
    assert len(platform.calls) == 2


@pytest.mark.parametrize(
    ("status", "error_type"), [(401, PlatformError), (400, RefusedError), (404, NotOnPlatformError)]
)
def test_a_refusal_is_not_tried_again(platform, status, error_type):
    fail_first(platform, status)
    with Prolific() as prolific, pytest.raises(PlatformError, match="Prolific refused") as raised:
        prolific.call("GET", "studies/")
    assert raised.type is error_type
    assert len(platform.calls) == 1


def test_a_429_that_lasts_is_known_to_have_done_nothing(platform):
    fail_first(platform, 429, 429)
    with Prolific(n_tries=2) as prolific, pytest.raises(PlatformError, match="429") as raised:
        prolific.call("GET", "studies/")
    assert raised.type is PlatformError


def test_the_token_reaches_no_database_log_or_export(sqlite_store, platform, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    study = launch(sqlite_store)
    # The stand-in repeats a wrong token in its reply.
    monkeypatch.setenv("PROLIFIC_TOKEN", f"{TOKEN}-revoked")
    sync_places(study)

    assert "401" in runner.measure_progress(study).platform_notice
    assert TOKEN not in caplog.text
    assert TOKEN not in "".join(sqlite3.connect("test.db").iterdump())
    for path in open_results("tiny", db=sqlite_store.url).export("out").iterdir():
        assert TOKEN not in path.read_text(encoding="utf-8")
