"""Only what a worker has seen counts, in a real browser."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import crowdclean
from tests.support.browsing import go_on, list_ticked, list_words
from tests.support.studies import start

SHORT_WINDOW = {"width": 1280, "height": 600}


def start_on_distinct_words(store):
    """Start a study with two texts of twelve words, none of which is in both."""
    texts = [" ".join(f"{stem}{letter}" for letter in "abcdefghijkl") for stem in ("moon", "puck")]
    posts = pd.DataFrame({"text": texts, "label": ["astro", "sport"]})
    start(store, {"documents": 2, "words": 12, "explainer": "contributions"}, data={"train": posts})


def open_with_time_stopped(visit, **options):
    """Return a task page on which time passes only in `read`."""
    page = visit(to_task=False, **options)
    page.clock.install(time="2030-01-01")
    page.clock.pause_at("2030-01-02")
    go_on(page)
    go_on(page)
    return page


def read(page):
    page.clock.run_for(1000)


def send(page, store):
    """Send the task, and return the words that are stored as kept."""
    go_on(page, "#send")
    votes = crowdclean.open_results("tiny", db=store.url).votes
    return set(votes.query("vote == 'keep'")["feature"])


def test_a_double_click_on_next_goes_one_step_and_does_nothing_else(sqlite_store, visit):
    start(sqlite_store, {"documents": 2})
    page = visit()
    page.dblclick("#next")
    expect(page.locator("h2:visible")).to_have_text("Text 2 of 2")
    page.dblclick("#next")
    expect(page.locator("#send")).to_be_visible()
    assert list_ticked(page) == set()


def test_a_text_that_went_by_unread_is_not_kept(sqlite_store, visit):
    start_on_distinct_words(sqlite_store)
    page = open_with_time_stopped(visit, viewport={"width": 1280, "height": 1000})
    first_text = set(list_words(page, ":visible"))
    read(page)
    page.click("#next")
    page.clock.run_for(200)
    page.click("#next")
    page.reload()
    expect(page.locator("#unseen")).to_be_visible()
    assert set(page.locator("#kept button").all_inner_texts()) == first_text
    assert send(page, sqlite_store) == first_text


def test_a_document_gets_a_time_when_it_first_comes_into_view(sqlite_store, visit, clock):
    start(sqlite_store)
    page = open_with_time_stopped(visit)
    for number in (1, 2, 3):
        expect(page.locator("[name=base]")).to_have_value(re.compile(f'"1/{number}/'))
        page.clock.run_for(10_000)
        page.click("#next")
    page.click("#back")
    clock.pass_minutes(2)
    shown = crowdclean.open_results("tiny", db=sqlite_store.url).shown.drop_duplicates("position")
    assert list(shown["viewed_seconds"]) == pytest.approx([0, 10, 20], abs=4)


def test_words_below_the_window_are_not_kept_and_the_bar_covers_none(sqlite_store, visit):
    start_on_distinct_words(sqlite_store)
    page = open_with_time_stopped(visit, viewport=SHORT_WINDOW)
    words = list_words(page)
    for _ in range(2):
        read(page)
        last_row = page.locator(".feature:visible").last.bounding_box()
        assert page.locator(".bar").bounding_box()["y"] > last_row["y"] + last_row["height"]
        page.click("#next")
    kept = send(page, sqlite_store)
    assert {words[0], words[12]} <= kept
    assert not {words[11], words[23]} & kept


def test_the_arrow_key_and_the_review_lead_to_unseen_words(sqlite_store, visit):
    start_on_distinct_words(sqlite_store)
    page = open_with_time_stopped(visit, viewport=SHORT_WINDOW)
    words = list_words(page)
    read(page)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".feature:visible").last).to_be_in_viewport()
    read(page)
    page.keyboard.press("ArrowRight")
    read(page)
    page.click("#next")

    page.click("#unseen button")
    expect(page.locator("h2:visible")).to_have_text("Text 2 of 2")
    read(page)
    page.click("#next")
    expect(page.locator("#unseen")).to_be_hidden()
    assert send(page, sqlite_store) == set(words)


def test_the_instructions_can_be_reopened_and_say_what_a_mark_covers(sqlite_store, visit):
    start(sqlite_store)
    page = visit(java_script_enabled=False)
    scope = page.get_by_text("holds for every text")
    expect(scope).to_be_hidden()
    page.click("#instructions summary")
    expect(scope).to_be_visible()
    expect(page.locator(".example")).to_be_visible()
