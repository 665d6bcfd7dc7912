"""The page with three answers, in a real browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import crowdclean
from tests.support.browsing import (
    PHONE,
    WIDE_FONT,
    assert_accessible,
    go_on,
    go_to_review,
    list_words,
    set_font,
    wait_until_saved,
)
from tests.support.studies import make_posts, start

BOTH = {"marks": "both", "documents": 2}


def read_ticks(page):
    """Return the crossed-out words and the endorsed ones."""
    return set(list_words(page, ":checked")), set(list_words(page, ":checked", "endorse"))


def read_marks(store):
    """Return the stored vetoes and endorsements, by word."""
    votes = crowdclean.open_results("tiny", db=store.url).votes.query("vote != 'keep'")
    return dict(zip(votes["feature"], votes["vote"], strict=True))


def find_unlisted(page):
    """Return the words of the first text that no text of the task lists."""
    offered = page.locator("select").first.locator("option").all_text_contents()[1:]
    listed = list_words(page)
    return [word for word in offered if word not in listed]


def test_by_touch_a_worker_crosses_out_endorses_and_adds(sqlite_store, visit):
    start(sqlite_store, BOTH)
    page = visit(viewport=PHONE, has_touch=True)
    first, second, third = list_words(page)[:3]
    added, mistake = find_unlisted(page)[:2]
    cross = page.get_by_role("checkbox", name=f"Cross out “{first}”")
    tick = page.get_by_role("checkbox", name=f"Mark “{first}” as a good clue")
    for target in (tick, cross):
        assert min(target.bounding_box()["width"], target.bounding_box()["height"]) >= 40
        target.tap()
    assert read_ticks(page) == ({first}, set())

    for word in (second, second, third, third, third, added, mistake, mistake):
        page.locator(f".text:visible [data-word={word}]").tap()
    assert read_ticks(page) == ({first}, {second, added})
    assert set(page.locator(".text:visible .endorsed").all_inner_texts()) == {second, added}

    wait_until_saved(page)
    page.reload()
    assert page.locator(".added:visible .word").all_inner_texts() == [added]
    go_to_review(page)
    assert page.locator("#vetoed button").all_inner_texts() == [first]
    assert set(page.locator("#endorsed button").all_inner_texts()) == {second, added}
    page.locator(f"#kept [data-word={third}]").tap()
    page.locator(f"#vetoed [data-word={third}]").tap()
    go_on(page, "#send")
    endorsed = dict.fromkeys([second, third, added], "endorse")
    assert read_marks(sqlite_store) == {first: "veto", **endorsed}


def test_a_number_key_cycles_and_undo_retraces_each_step(sqlite_store, visit):
    start(sqlite_store, BOTH)
    page = visit()
    word = {list_words(page)[0]}
    vetoed = (word, set())
    endorsed = (set(), word)
    unmarked = (set(), set())
    states = [vetoed, endorsed, unmarked, endorsed, vetoed, unmarked]
    for key, state in zip("111uuu", states, strict=True):
        page.keyboard.press(key)
        assert read_ticks(page) == state


def test_the_menu_neither_adds_nor_loses_a_word_by_itself(sqlite_store, visit):
    start(sqlite_store, BOTH)
    page = visit()
    menu = page.locator("select").first
    menu.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowRight", "1"):
        page.keyboard.press(key)
    chosen = menu.input_value()
    assert read_ticks(page) == (set(), set())
    assert page.evaluate("new FormData(document.forms.task).getAll('endorse')") == []

    page.click("#next")
    expect(page.locator(".adding .alert:visible")).to_have_count(1)
    page.keyboard.press("Enter")  # The focus is now on Add.
    assert read_ticks(page) == (set(), {chosen})
    page.keyboard.press("Space")  # And now on the new row.
    assert read_ticks(page) == (set(), set())
    page.keyboard.press("u")
    go_to_review(page)
    go_on(page, "#send")
    assert read_marks(sqlite_store) == {chosen: "endorse"}


def test_marks_and_additions_made_while_the_server_is_away_are_not_lost(sqlite_store, visit):
    start(sqlite_store, BOTH)
    page = visit()
    first, second = list_words(page)[:2]
    added = find_unlisted(page)[0]
    page.route("**/task/1", lambda route: route.abort())
    page.keyboard.type("122")
    page.click(f".text:visible [data-word={added}]")
    expect(page.locator("#offline")).to_be_visible()
    page.reload()
    assert read_ticks(page) == ({first}, {second, added})


def test_without_javascript_words_are_marked_added_and_taken_back(sqlite_store, visit):
    start(sqlite_store, BOTH | {"documents": 1})
    page = visit(java_script_enabled=False)
    first, second, both = list_words(page)[:3]
    mistake, added = find_unlisted(page)[:2]
    for name, word in [("veto", first), ("endorse", second), ("veto", both), ("endorse", both)]:
        page.check(f"input[name={name}][value={word}]")
    expect(page.get_by_text("counts as not marked")).to_be_visible()
    page.select_option("select", mistake)
    go_on(page, "#save")
    expect(page.locator("#review .alert:visible")).to_contain_text(both)
    page.uncheck(f".added input[value={mistake}]")
    page.select_option("select", added)
    go_on(page, "#send")
    assert read_marks(sqlite_store) == {first: "veto", second: "endorse", added: "endorse"}


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE}], ids=["desk", "phone"])
def test_axe_finds_nothing_and_nothing_overflows_in_a_wide_font(sqlite_store, visit, options):
    posts = make_posts(40, 1)
    posts["text"] += " " + "z" * 100 + " padding" * 120
    start(sqlite_store, BOTH, data={"train": posts})
    page = visit(to_task=False, **options)
    go_on(page)
    assert_accessible(page)
    go_on(page)
    set_font(page, WIDE_FONT)
    page.keyboard.type("122")
    page.click(".whole summary:visible")
    page.select_option("select:visible", "z" * 100)
    page.click("#next")
    assert_accessible(page)
    page.click(".adding button:visible")
    assert_accessible(page)
    go_to_review(page)
    assert_accessible(page)


def test_a_word_is_added_on_a_right_to_left_page(sqlite_store, visit):
    texts = ["صاروخ إلى القمر", "كرة على الجليد"]
    posts = pd.DataFrame({"text": texts, "label": ["astro", "sport"]})
    wording = {"direction": "rtl", "language": "ar"}
    start(sqlite_store, BOTH | {"words": 1}, data={"train": posts}, wording=wording)
    page = visit(viewport=PHONE)
    word = page.locator(".text:visible span").first
    word.click()
    assert read_ticks(page) == (set(), {word.inner_text()})
    assert_accessible(page)
