"""Several windows, a bad connection and the lease, in a real browser."""

import pytest
from playwright.sync_api import expect

import crowdclean
from crowdclean import runner
from crowdclean.settings import Wording
from tests.support.browsing import (
    PHONE,
    assert_accessible,
    choose_asked_option,
    go_on,
    go_to_review,
    list_ticked,
    list_words,
    wait_until_saved,
)
from tests.support.studies import arrive, start

TASK = "**/task/1"
ONE_TEXT = {"documents": 1}
TRUST = {"task": "trust", "compare": ["uncleaned", "g"], "branches": [1], "workers": 1}
GOLD = [{"name": "g", "keep": "relevant.txt"}]


def read_votes(store):
    return crowdclean.open_results("tiny", db=store.url).votes


def read_vetoes(store):
    return set(read_votes(store).query("vote == 'veto' and used")["feature"])


def open_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def open_on_other_device(page, visit):
    """Return the same worker's page in a browser that shares no storage with this one."""
    other = visit(to_task=False)
    other.context.add_cookies(page.context.cookies())
    other.goto(page.url)
    return other


def cut_off(page):
    page.route(TASK, lambda route: route.abort())


def reconnect(page):
    page.unroute(TASK)
    page.evaluate("dispatchEvent(new Event('online'))")


def test_an_old_tab_catches_up_when_the_mouse_moves_over_it(sqlite_store, visit):
    start(sqlite_store, ONE_TEXT)
    old = visit()
    words = list_words(old)
    old.keyboard.type("12")
    wait_until_saved(old)
    new = open_tab(old)
    new.keyboard.type("234")
    wait_until_saved(new)

    old.clock.set_fixed_time("2100-01-01")
    old.mouse.move(300, 300)
    expect(old.locator("#caught-up")).to_be_in_viewport()
    assert_accessible(old)
    new.reload()
    assert list_ticked(old) == list_ticked(new) == {words[0], words[2], words[3]}


def test_send_on_an_old_page_shows_the_newer_work_first(sqlite_store, visit):
    start(sqlite_store, ONE_TEXT)
    old = visit()
    for key in ("1", "ArrowRight"):
        old.keyboard.press(key)
    wait_until_saved(old)
    new = open_on_other_device(old, visit)
    for key in ("ArrowLeft", "2"):
        new.keyboard.press(key)
    wait_until_saved(new)

    old.locator("#send").press("Enter")
    expect(old.locator("#caught-up")).to_be_visible()
    assert read_votes(sqlite_store).empty
    go_on(old, "#send")
    assert read_vetoes(sqlite_store) == set(list_words(new)[:2])

    new.keyboard.press("3")
    expect(new.locator("#over")).to_be_visible()
    wait_until_saved(new)
    new.keyboard.press("ArrowRight")
    go_on(new, "#send")
    expect(new.get_by_text(Wording().sent_before)).to_be_visible()


def test_a_choice_made_offline_gives_way_to_a_later_one_elsewhere(sqlite_store, visit):
    start(sqlite_store, TRUST, gold=GOLD)
    phone = visit()
    laptop = open_on_other_device(phone, visit)
    cut_off(phone)
    phone.check("[name=trust][value='0']")
    laptop.check("[name=trust][value='1']")
    wait_until_saved(laptop)
    reconnect(phone)
    expect(phone.locator("[name=trust][value='1']")).to_be_checked()
    expect(phone.locator("#caught-up")).to_be_visible()


def test_the_work_of_a_tab_that_was_closed_offline_is_not_lost(sqlite_store, visit):
    start(sqlite_store, ONE_TEXT)
    first = visit()
    second = open_tab(first)
    for tab, key in [(second, "2"), (first, "1")]:
        cut_off(tab)
        tab.keyboard.press(key)
    second.close()
    reconnect(first)
    wait_until_saved(first)
    assert list_ticked(first) == set(list_words(first)[:2])


def test_a_backup_belongs_to_one_worker(sqlite_store, visit, url):
    start(sqlite_store, ONE_TEXT | {"workers": 2})
    first = visit()
    cut_off(first)
    first.keyboard.press("1")
    first.context.clear_cookies()
    second = first.context.new_page()
    second.goto(f"{url}/join/tiny")
    go_on(second)
    go_on(second)
    second.keyboard.press("2")
    second.reload()
    assert list_ticked(second) == {list_words(second)[1]}

    reconnect(first)
    expect(first.locator("#offline")).to_have_text(Wording().no_cookie)


def test_a_check_that_was_answered_offline_is_kept(sqlite_store, visit):
    start(sqlite_store, ONE_TEXT, crowd={"attention_checks": 1})
    page = visit()
    cut_off(page)
    for key in ("1", "ArrowRight"):
        page.keyboard.press(key)
    choose_asked_option(page)
    page.click("#next")
    reopened = open_tab(page)
    page.close()
    go_on(reopened, "#send")
    assert len(read_vetoes(sqlite_store)) == 1


def test_send_leads_to_a_check_that_is_unanswered(sqlite_store, visit):
    study = start(sqlite_store, ONE_TEXT, crowd={"attention_checks": 1})
    page = visit()
    wait_until_saved(page)
    runner.save_draft(study, 1, 1, {"step": ["2"]})
    page.reload()
    page.click("#send")
    expect(page.locator(".check")).to_be_visible()


def test_the_right_arrow_leaves_a_check_with_its_answer(sqlite_store, visit):
    start(sqlite_store, ONE_TEXT, crowd={"attention_checks": 1})
    page = visit()
    for key in ("1", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".check :checked")).to_have_count(0)
    choose_asked_option(page)
    page.keyboard.press("ArrowRight")
    go_on(page, "#send")
    assert len(read_vetoes(sqlite_store)) == 1


def lose_reply(route):
    """Let the form arrive, but not the answer to it."""
    if "changes=" in route.request.post_data:
        route.continue_()
    else:
        route.fetch()
        route.abort()


@pytest.mark.parametrize(
    "fail",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=502, body="Bad gateway"),
        lambda route: route.fulfill(status=200, body="Sign in to this network"),
        lose_reply,
    ],
    ids=["down", "502", "another page", "reply lost"],
)
def test_send_stays_in_the_page_and_tries_again(sqlite_store, visit, fail):
    start(sqlite_store, ONE_TEXT)
    page = visit()
    page.clock.install()
    page.route(TASK, fail)
    for key in ("1", "ArrowRight"):
        page.keyboard.press(key)
    page.click("#send")
    expect(page.locator("#offline")).to_have_text(Wording().not_sent)
    page.unroute(TASK)
    page.clock.fast_forward(3000)
    expect(page.locator("#code")).to_be_visible()
    expect(page.get_by_text(Wording().sent_before)).to_have_count(0)
    assert len(read_vetoes(sqlite_store)) == 1


def test_being_offline_shows_wherever_one_has_scrolled(sqlite_store, visit):
    start(sqlite_store, {"words": 9})
    page = visit(viewport=PHONE | {"height": 400})
    notice = page.locator("#offline")
    page.context.set_offline(True)
    expect(notice).to_have_text(Wording().no_connection)
    page.keyboard.press("1")
    expect(notice).to_have_text(Wording().offline)
    for top in (0, 200, 9999):
        page.evaluate("top => scrollTo(0, top)", top)
        expect(notice).to_be_in_viewport(ratio=0.99)
    go_to_review(page)
    page.context.set_offline(False)
    expect(notice).to_be_hidden()


def test_reading_a_trust_task_renews_the_lease_and_the_choice_is_kept(sqlite_store, visit, clock):
    study = start(sqlite_store, TRUST, gold=GOLD)
    page = visit(viewport=PHONE)
    for minute in (8, 16, 24):
        clock.pass_minutes(8)
        page.clock.set_fixed_time(f"2100-01-01T00:{minute:02}")
        with page.expect_response(TASK):
            page.evaluate("scrollBy(0, 20)")
        assert arrive(study).task is None
    page.check("[name=trust][value='1']")
    wait_until_saved(page)
    page.reload()
    go_on(page, "#send")
    assert crowdclean.open_results("tiny", db=sqlite_store.url).tasks["used"].tolist() == [True]


def test_the_waiting_page_outlasts_an_outage(sqlite_store, visit, monkeypatch):
    monkeypatch.setattr("crowdclean.web.workers.RETRY_SECONDS", "1")
    study = start(sqlite_store, ONE_TEXT | {"branches": [1]})
    arrive(study)
    page = visit()
    page.route("**/study/tiny?*", lambda route: route.fulfill(status=502, body="Bad gateway"))
    for _ in range(2):
        page.wait_for_event("request", lambda request: request.method == "HEAD")
    expect(page.locator("#offline")).to_be_visible()
    runner.free_slot(study, "w0001")
    page.unroute("**/study/tiny?*")
    expect(page.locator("#next")).to_be_visible()
