"""The worker pages with two answers, and the report, in a real browser."""

import pytest
from playwright.sync_api import expect

import crowdclean
from crowdclean.runner.start import start_study
from tests.support.browsing import (
    PHONE,
    assert_accessible,
    go_on,
    list_words,
    wait_until_saved,
)
from tests.support.studies import describe_study, make_posts, start, train_all


def test_a_worker_finishes_a_task_and_the_next_round_lacks_the_vetoed_words(sqlite_store, visit):
    study = start(sqlite_store, {"branches": [1, 1]})
    page = visit()
    vetoes = list_words(page)[:2]
    page.locator(f"mark[data-word={vetoes[0]}]").first.click()
    page.locator(".feature").nth(1).click()
    assert page.locator(f"mark[data-word={vetoes[0]}]:not(.vetoed)").count() == 0
    for _ in range(3):
        expect(page.locator("#send")).to_be_hidden()
        expect(page.locator(".step:visible")).to_have_count(1)
        page.click("#next")
    assert page.locator("#vetoed button").all_inner_texts() == vetoes
    go_on(page, "#send")
    expect(page.locator("#code")).to_be_visible()
    train_all(study)
    words = list_words(visit())
    assert words
    assert not set(words) & set(vetoes)


def test_keys_undo_and_a_reload_that_keeps_the_ticks_and_the_step(sqlite_store, visit):
    start(sqlite_store)
    page = visit()
    words = list_words(page)
    for key in ("1", "3", "2", "u", "ArrowRight"):
        page.keyboard.press(key)
    page.locator(".step:visible input").first.press("Enter")  # It moves on, and must not send.
    wait_until_saved(page)
    page.reload()
    assert set(list_words(page, ":checked")) == {words[0], words[2]}
    expect(page.locator("h2:visible")).to_have_text("Text 3 of 3")


def test_ticks_made_while_the_server_is_away_are_not_lost(sqlite_store, visit):
    start(sqlite_store)
    page = visit()
    page.route("**/task/1", lambda route: route.abort())
    page.keyboard.press("1")
    expect(page.locator("#offline")).to_be_visible()
    page.unroute("**/task/1")
    page.reload()
    assert set(list_words(page, ":checked")) == {list_words(page)[0]}


def test_without_javascript_every_word_is_shown_and_the_task_can_be_sent(sqlite_store, visit):
    start(sqlite_store)
    page = visit(java_script_enabled=False)
    assert page.locator("input[name=veto]:visible").count() == len(list_words(page)) == 12
    page.locator(".feature").first.click()
    go_on(page, "#save")
    vetoed = page.locator("#vetoed li").all_inner_texts()
    go_on(page, "#send")
    votes = crowdclean.open_results("tiny", db=sqlite_store.url).votes
    assert vetoed
    assert votes.query("vote == 'veto'")["feature"].tolist() == vetoed


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE}], ids=["desk", "phone"])
def test_axe_finds_nothing_on_any_worker_page(sqlite_store, visit, url, options, monkeypatch):
    monkeypatch.setattr("crowdclean.web.workers.RETRY_SECONDS", "600")  # Hold the wait still.
    long_posts = make_posts(40, 1)
    long_posts["text"] += " padding" * 200
    extras = {
        "quiz": [{"question": "Which?", "options": ["Yes", "No"], "answer": "Yes"}],
        "survey": [{"question": "Comments?"}, {"question": "Hard?", "options": ["Yes", "No"]}],
        "recruitment": {"return_urls": {"done": "https://example.org/"}},
    }
    start(
        sqlite_store,
        {"branches": [1], "documents": 2},
        data={"train": long_posts},
        crowd={"attention_checks": 1},
        **extras,
    )
    page = visit(to_task=False, **options)
    waiter = visit(**options)
    for answer in (None, None, "No", "Yes"):  # Consent, instructions, and the quiz twice.
        assert_accessible(page)
        if answer:
            page.check(f"input[value={answer}]")
        go_on(page)
    waiter.check("input[value=Yes]")
    go_on(waiter)
    expect(waiter.locator("h1")).to_have_text("Please wait for a task")
    assert_accessible(waiter)
    page.keyboard.press("1")
    for summary in page.locator("summary:visible").all():
        summary.click()
    for _ in range(3):
        assert_accessible(page)
        if page.locator(".check").is_visible():
            page.check("input[value=star]")
        page.click("#next")
    for _ in range(2):  # The review and the survey.
        assert_accessible(page)
        go_on(page)
    assert_accessible(page)
    page.goto(f"{url}/join/missing")
    assert_accessible(page)


def test_tables_and_trust_tasks_are_accessible_too(sqlite_store, visit):
    train_all(start_study(sqlite_store, crowdclean.load_study("leaky-tumours")))
    start(
        sqlite_store,
        {"task": "trust", "compare": ["uncleaned", "g"], "branches": [1]},
        gold=[{"name": "g", "keep": "relevant.txt"}],
    )
    table = visit("leaky-tumours", viewport=PHONE)
    trust = visit(viewport=PHONE)
    expect(table.locator(".step:visible .word", has_text="file number is")).to_be_visible()
    expect(trust.locator("input[name=trust]")).to_have_count(2)
    assert_accessible(table)
    assert_accessible(trust)


def test_the_report_works_offline_and_the_dashboard_under_its_policy(
    sqlite_store, visit, url, tmp_path
):
    start(sqlite_store)
    crowdclean.simulate(describe_study(), db=sqlite_store.url, jobs=1).report("report.html")
    page = visit()
    page.goto(f"{url}/researcher/tiny.simulated/?token={sqlite_store.get_secret('researcher')}")
    expect(page.locator("figure svg").first).to_be_in_viewport()
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("figure svg").first).to_be_in_viewport()
    page.click(".tree a:text-is('crowd/1')")
    expect(page.locator(".model:visible h2")).to_contain_text("crowd/1")


def test_the_browser_runs_no_script_that_got_into_a_page(sqlite_store, browser, url, tmp_path):
    start(sqlite_store)
    crowdclean.simulate(describe_study(), jobs=1).report("report.html")
    with browser.new_context() as context:
        page = context.new_page()
        for address in (f"{url}/join/tiny", (tmp_path / "report.html").as_uri()):
            page.goto(address)
            page.evaluate(
                """() => {
                    const script = document.createElement("script");
                    script.textContent = "window.hasRun = true";
                    document.body.append(script);
                }"""
            )
            assert page.evaluate("window.hasRun") is None


def test_the_browser_saves_a_chart_under_its_name(sqlite_store, visit, url):
    crowdclean.simulate(describe_study(), db=sqlite_store.url, jobs=1)
    start(sqlite_store)
    page = visit(to_task=False)
    page.goto(f"{url}/researcher/tiny.simulated/?token={sqlite_store.get_secret('researcher')}")
    with page.expect_download() as download:
        page.click("a[href*='chart.svg']")
    assert download.value.suggested_filename == "curves.svg"


def test_a_reload_fetches_no_script_or_style_again(sqlite_store, visit, caplog):
    start(sqlite_store)
    caplog.set_level("INFO", logger="werkzeug")
    page = visit()
    assert "task.js" in caplog.text
    caplog.clear()
    page.reload()
    assert "GET" in caplog.text
    assert ".js" not in caplog.text
    assert ".css" not in caplog.text
