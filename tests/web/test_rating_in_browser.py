from playwright.sync_api import expect

from tests.support.browsing import PHONE, assert_accessible, go_on, wait_until_saved
from tests.support.rating import start_rating
from tests.web.test_rating import read_answers


def open_other_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def test_both_looks_on_a_phone_by_keyboard_with_an_outage_and_an_old_tab(sqlite_store, visit):
    study = start_rating(sqlite_store)
    page = visit(viewport=PHONE)
    assert_accessible(page)
    page.focus("[name=trust]")
    page.keyboard.type(" ")
    page.keyboard.press("Tab")
    page.keyboard.type("Mostly right.\nI think.")
    page.keyboard.press("Tab")
    wait_until_saved(page)
    old_tab = open_other_tab(page)
    expect(old_tab.locator("[name=why]")).to_have_value("Mostly right.\nI think.")

    page.context.set_offline(True)
    page.keyboard.type("By the topic.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#offline")).to_contain_text("We could not confirm your answers")
    assert read_answers(study) == {}
    assert page.locator("mark").count() == 0

    with page.expect_navigation():
        page.context.set_offline(False)
    first = {"trust": "yes", "why": "Mostly right.\nI think.", "how": "By the topic."}
    assert read_answers(study) == {"before": first}
    expect(page.locator("mark").first).to_be_visible()
    expect(page.locator("h1")).to_be_in_viewport()
    expect(page.locator("[name=why]")).to_have_value("")
    assert_accessible(page)

    old_tab.check("[value=no]")
    expect(old_tab.locator("#over")).to_contain_text("already sent or left this part")
    old_tab.fill("[name=how]", "Hindsight.")
    go_on(old_tab)
    expect(old_tab.locator("main")).to_contain_text("Only the answers sent first are saved.")
    assert old_tab.locator(":checked").count() == 0

    page.check("[value=no]")
    page.fill("[name=why]", "Odd clues.")
    page.fill("[name=how]", "By weekdays.")
    go_on(page)
    second = {"trust": "no", "why": "Odd clues.", "how": "By weekdays."}
    assert read_answers(study) == {"before": first, "after": second}


def test_an_edit_replaces_a_text_and_those_of_two_tabs_are_both_kept(sqlite_store, visit):
    start_rating(sqlite_store)
    page = visit()
    other = open_other_tab(page)
    page.context.set_offline(True)
    for tab, text in [(page, "A slip."), (page, "One."), (other, "Two.")]:
        tab.fill("[name=why]", text)
        tab.focus("[name=how]")
    page.context.set_offline(False)
    wait_until_saved(page)
    page.evaluate("dispatchEvent(new Event('focus'))")  # It may have saved before the other did.
    expect(page.locator("[name=why]")).to_have_value("One.\n\nTwo.")
    expect(page.locator("#caught-up")).to_be_visible()

    page.fill("[name=why]", "Both.")
    page.focus("[name=how]")
    wait_until_saved(page)
    page.reload()
    expect(page.locator("[name=why]")).to_have_value("Both.")
