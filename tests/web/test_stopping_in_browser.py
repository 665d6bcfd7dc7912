"""Doing several tasks and stopping, in a real browser."""

import pytest
from playwright.sync_api import expect

import crowdclean
from crowdclean import runner
from crowdclean.settings import Wording
from tests.support.browsing import go_on, go_to_review, list_ticked, list_words, wait_until_saved
from tests.support.studies import start

THREE_ARMS = [{"name": name, "branches": [1], "documents": n} for n, name in enumerate("abc", 1)]


def send(page):
    go_to_review(page)
    go_on(page, "#send")


def mark_and_send(page):
    page.locator(".feature").first.click()  # A task in which nothing was seen ends the turn.
    send(page)


def test_the_page_counts_the_tasks_and_promises_none_that_cannot_come(sqlite_store, visit):
    start(sqlite_store, THREE_ARMS, crowd={"tasks": 9, "same_arm": False})
    page = visit()
    for count in (
        "Task 1 of 3 at most.",
        "Task 2 of 3 at most. Your answers to task 1 are saved.",
        "Task 3 of 3. Your answers to task 2 are saved.",
    ):
        expect(page.locator("#count")).to_have_text(count)
        mark_and_send(page)
    expect(page.locator("#code")).to_be_visible()


@pytest.mark.parametrize("has_script", [True, False], ids=["script", "no script"])
def test_stopping_in_a_second_task_warns_and_can_be_taken_back(sqlite_store, visit, has_script):
    start(sqlite_store, THREE_ARMS, crowd={"tasks": 3, "same_arm": False})
    page = visit(java_script_enabled=has_script)
    mark_and_send(page)
    page.locator(".feature").first.click()
    go_on(page, "#stop")
    expect(page.get_by_text(Wording().stop_warning)).to_be_visible()
    go_on(page, "a.primary")
    assert list_ticked(page) == {list_words(page)[0]}

    go_on(page, "#stop")
    go_on(page, "[name=drop]")
    expect(page.locator("#code")).to_be_visible()
    expect(page.get_by_text(Wording().done)).to_have_count(0)
    assert crowdclean.open_results("tiny", db=sqlite_store.url).workers["n_tasks"].item() == 1


def test_a_worker_whose_lease_was_freed_is_told_nothing_untrue(sqlite_store, visit):
    study = start(sqlite_store, {"branches": [1], "documents": 1})
    page = visit()
    runner.free_slot(study, "w0001")
    page.keyboard.press("1")
    wait_until_saved(page)
    assert list_words(visit())  # The slot has stayed free for someone else.
    expect(page.locator(".notices :visible")).to_have_count(0)
    send(page)
    expect(page.get_by_text(Wording().done)).to_be_visible()
    votes = crowdclean.open_results("tiny", db=sqlite_store.url).votes
    assert votes.query("vote == 'veto'")["used"].tolist() == [False]
