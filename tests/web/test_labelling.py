"""The labellers' pages, and the researcher's pages about a labelling."""

from playwright.sync_api import expect

from crowdclean.analysis.labelling import pages
from crowdclean.runner.labelling import ResultPlace, make_label_path
from crowdclean.web import create_app
from tests.support.browsing import PHONE, assert_accessible, wait_until_saved
from tests.support.labelling import LIVE, label_pages, read_outcome, start_cleaned, start_labels
from tests.support.marking import mark, start_list
from tests.support.researcher import read, researcher
from tests.support.visitor import Visitor

TRUTH_BY_TEXT = dict(zip(LIVE["text"], LIVE["label"], strict=True))


def test_a_page_needs_the_key_and_shows_whole_texts_with_nothing_from_a_model(sqlite_store):
    live = LIVE.assign(text=LIVE["text"] + " <b>" + " zzz" * 300 + " ending")
    study = start_list(sqlite_store, {"effect": "remove"}, data={"unlabelled": live})
    mark(study, veto=["alpha", "monday", "north", "omega", "friday", "south"])
    labelling = start_labels(study, n_documents=5)
    app = create_app(sqlite_store)
    assert Visitor(app).get("/join/tiny-labels").status >= 400

    visitor = Visitor(app)
    page = visitor.start(make_label_path(labelling))
    assert sum(text in page.text for text in live["text"]) == 5
    assert not any(sign in page.html for sign in ("<mark", "<b>", "whole", "checked", "team"))
    assert not any(name in page.html for name in LIVE["id"])
    # No class is named more often than another.
    assert page.html.count("astro") == page.html.count("sport")

    assert visitor.post(**{"label-1": "0"}).status >= 400
    visitor.post(page, **{f"label-{number}": "2" for number in range(1, 6)})
    assert read_outcome(study, labelling).tally.n_unclear == 5
    headline, *others = pages.look(sqlite_store, "tiny").sentences
    assert headline.endswith(": −100.0 to +100.0 points (95% interval).")
    assert "--more" not in " ".join(others)


def test_only_participants_give_consent_and_get_a_code_and_the_team_is_led_back(sqlite_store):
    labelling = start_labels(start_cleaned(sqlite_store), n_documents=5, n_workers=3)
    app = create_app(sqlite_store)
    last_pages = {}
    for team in (None, *ResultPlace):
        visitor = Visitor(app)
        link = make_label_path(labelling, team)
        assert visitor.get(link).action.endswith("/instructions" if team else "/consent")
        visitor.start(link)
        last_pages[team] = visitor.post(**{f"label-{number}": "0" for number in range(1, 6)})
    assert [page.code is not None for page in last_pages.values()] == [True, False, False]
    assert 'href="/list/tiny/#real-world"' in last_pages[ResultPlace.LIST].html
    assert "crowdclean label" in last_pages[ResultPlace.COMMAND].text

    late = Visitor(app).get(make_label_path(labelling, ResultPlace.LIST))
    assert "nothing to label" in late.text


def test_the_dashboard_shows_the_result_with_the_study_and_the_labellers_apart(sqlite_store):
    labelling = start_labels(start_cleaned(sqlite_store), n_documents=10)
    visitor = researcher(sqlite_store)
    label_pages(labelling, n_pages=1)
    assert "5 of 10 documents are labelled" in read(visitor, "tiny/")
    label_pages(labelling)
    assert "+100.0 points (95% interval" in read(visitor, "tiny/")

    own_page = read(visitor, "tiny-labels/")
    assert "collects labels for “tiny”" in own_page
    assert make_label_path(labelling) in visitor.page.html
    assert "” for post" in read(visitor, "tiny-labels/workers/w0001")
    for path in ("models", "models?model=labels/1", "words", "words?word=x", "workers", "history"):
        assert visitor.get(f"/researcher/tiny-labels/{path}").status == 200, path


def test_one_person_labels_two_pages_by_keyboard_and_a_reload_loses_nothing(sqlite_store, visit):
    study = start_cleaned(sqlite_store)
    labelling = start_labels(study, n_documents=7)
    page = visit(make_label_path(labelling).removeprefix("/join/"), viewport=PHONE)
    assert_accessible(page)
    page.keyboard.press("0")
    wait_until_saved(page)
    page.reload()
    expect(page.locator("[name=label-1][value='2']")).to_be_checked()

    for n_answered in (1, 0):
        expect(page.locator("#label-keys")).to_be_visible()
        for text in page.locator(".text").all_inner_texts()[n_answered:]:
            page.keyboard.press("1" if TRUTH_BY_TEXT[text] == "astro" else "2")
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert read_outcome(study, labelling).tally == (6, 0, 0, 1, 0)
    sentences = " ".join(pages.look(sqlite_store, "tiny").sentences)
    assert "the cleaned model is right on 6 and the uncleaned model on 0." in sentences


def test_sending_too_early_brings_the_open_question_into_view(sqlite_store, visit):
    labelling = start_labels(start_cleaned(sqlite_store))
    page = visit(make_label_path(labelling).removeprefix("/join/"), viewport=PHONE)
    page.click("#send")
    expect(page.locator("[name=label-1]").first).to_be_focused()
    expect(page.locator(".case legend").first).to_be_in_viewport(ratio=1)
