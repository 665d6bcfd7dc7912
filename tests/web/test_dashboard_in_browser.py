import pytest
from playwright.sync_api import expect

from crowdclean import runner
from crowdclean.core.states import StudyState
from tests.support.browsing import PHONE, go_on, list_broken_words
from tests.support.studies import arrive, send, start, train_all

REFRESH_MS = 30_000


def do_task(study):
    send(study, arrive(study))
    train_all(study)


@pytest.fixture
def study(sqlite_store):
    study = start(sqlite_store, {"branches": [3, 1]}, gold=[{"name": "g", "keep": "relevant.txt"}])
    do_task(study)
    do_task(study)
    return study


@pytest.fixture
def page(browser, url, sqlite_store):
    """The researcher's browser, whose timers a test can wind on. A script error fails the test."""
    errors = []
    with browser.new_context(base_url=f"{url}/researcher/tiny/", viewport=PHONE) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.clock.install()
        page.goto(f"../?token={sqlite_store.get_secret('researcher')}")
        yield page
    assert errors == []


def refresh(page, summary):
    page.clock.run_for(REFRESH_MS)
    expect(page.locator("#status")).to_contain_text(summary, timeout=20_000)


def test_a_page_that_is_left_alone_follows_the_study(study, page):
    page.goto("workers")
    do_task(study)
    refresh(page, "3 of 6 tasks")
    expect(page.locator("td >> text=w0003")).to_be_visible()


def test_the_refresh_neither_closes_nor_moves_nor_drops_anything(study, page):
    reply = page.goto("./")
    assert "refresh" not in reply.headers
    page.select_option("[name=metric]", "auc")
    page.locator("summary").first.click()
    opened = page.locator("details[open] table")
    opened.scroll_into_view_if_needed()
    place = opened.bounding_box()
    do_task(study)
    runner.set_state(study, StudyState.PAUSED)  # This adds a notice above.

    refresh(page, "3 of 6 tasks")

    assert opened.bounding_box() == pytest.approx(place, abs=1)
    expect(page.locator("#content")).to_contain_text("(unfinished)")
    page.click("text=Show newer results")
    expect(page.locator("#content")).not_to_contain_text("(unfinished)")
    expect(opened).to_be_visible()
    expect(page.locator("[name=metric]")).to_have_value("auc")
    expect(page.locator("#newer")).to_be_hidden()


def test_typing_goes_on_through_a_refresh(study, page):
    page.goto("words")
    page.type("[name=word]", "al")
    do_task(study)
    refresh(page, "3 of 6 tasks")
    page.keyboard.type("pha")
    expect(page.locator("[name=word]")).to_have_value("alpha")


def test_a_page_that_cannot_be_updated_stays_and_says_so(study, page):
    page.goto("workers")
    page.context.set_offline(True)
    page.clock.run_for(REFRESH_MS)
    expect(page.locator("#stale")).to_be_in_viewport()
    expect(page.locator("h1")).to_have_text("Workers")


def test_from_a_word_to_excluding_its_voter_and_back_on_a_phone(study, page):
    def follow(selector):
        go_on(page, selector)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert list_broken_words(page) == []

    page.goto("words")
    page.fill("[name=word]", "Alpha")
    follow("text=Look up")
    follow("td >> text=crowd/")
    follow("b >> text=w000")
    follow("text=Exclude…")
    page.fill("[name=reason]", "rushed")
    page.press("[name=reason]", "Enter")  # Neither way of excluding is chosen yet.
    assert runner.measure_progress(study).n_accepted == 2
    page.check("text=Have new workers")
    follow("text=Yes, exclude")
    assert runner.measure_progress(study).n_accepted == 1
    follow("text=Undo the exclusion")
    follow("text=Yes, undo it")
    assert runner.measure_progress(study).n_accepted == 2
    follow("nav >> text=History")
    follow("text=Close…")
    follow("text=No, go back")
    assert runner.measure_progress(study).state == "running"
    follow("text=Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")
