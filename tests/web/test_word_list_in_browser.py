from playwright.sync_api import expect

from crowdclean.runner.chain import read_chain
from crowdclean.web.list_access import make_list_link
from tests.support.browsing import PHONE, assert_accessible, list_ticked, list_words
from tests.support.marking import mark, start_list
from tests.support.studies import train_all

PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def wake(page):
    """Have the page ask for news now, as it does when the connection comes back."""
    page.evaluate("dispatchEvent(new Event('online'))")


def test_marks_outlive_a_reload_a_search_a_colleague_and_a_lost_reply(browser, sqlite_store, url):
    study = start_list(sqlite_store)
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(make_list_link(study, url))
    assert "token" not in page.url
    shortcuts = list_words(page)[:6]

    # A range, a key, and all that a pasted list finds.
    page.click(f"[name=veto][value={shortcuts[0]}]")
    page.click(f"[name=veto][value={shortcuts[4]}]", modifiers=["Shift"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("x")
    page.locator("[name=q]").evaluate(PASTE, "moon\npuck\nmars")
    expect(page.locator("#summary")).to_contain_text("Not in the model: mars")
    page.click("text=Endorse all 2 found")
    page.click("text=Back to the whole list")
    page.reload()
    assert list_ticked(page) == set(shortcuts)

    mark(study, "Bob", veto=["moon", "the"])
    wake(page)
    expect(page.locator("[data-feature=moon] .note")).to_contain_text("meanwhile crossed out")
    expect(page.locator("#newer")).to_be_visible()
    assert list_ticked(page) == {*shortcuts, "the"}

    def lose_reply(route):
        route.fetch()
        route.abort()

    page.route("**/marks", lose_reply)
    page.click("#send")
    expect(page.locator("#trouble")).to_contain_text("kept in this browser")
    page.reload()
    page.unroute("**/marks")
    wake(page)
    page.wait_for_function("() => localStorage.length === 0")
    _, step = read_chain(study).steps
    assert step.marks == dict.fromkeys(shortcuts, "veto") | {"moon": "endorse", "puck": "endorse"}

    train_all(study)
    expect(page.locator("#moved")).to_have_text("What moved at step 2")
    expect(page.locator("#rows .tag").first).to_have_text("risen")
    page.press("[name=veto][value=moon]", "Enter")
    expect(page.locator(".sample mark").first).to_have_text("moon")
    page.set_viewport_size(PHONE)
    assert_accessible(page)

    page.click("#undo")
    expect(page.locator("#status")).to_contain_text("undid step 2")
    assert list_ticked(page) == {"moon", "the"}
    assert errors == []
    page.close()
