"""A picture task, in a real browser."""

import re

from playwright.sync_api import expect

import crowdclean
from crowdclean import runner
from crowdclean.modalities.image.document import get_picture
from crowdclean.runner.start import restore_study
from tests.support.browsing import PHONE, assert_accessible, go_on, go_to_review, list_words
from tests.support.pictures import describe_picture_study, start_picture_study
from tests.support.researcher import researcher

ARM = {"effect": "focus", "documents": 2, "words": 3}


def read_marks(store):
    votes = crowdclean.open_results("tiny", db=store.url).votes.query("vote != 'keep'")
    return dict(zip(votes["feature"], votes["vote"], strict=True))


def test_on_a_phone_one_tap_marks_a_region(sqlite_store, visit):
    start_picture_study(sqlite_store, ARM)
    page = visit(viewport=PHONE, has_touch=True)
    first, second, third = list_words(page)[:3]
    assert_accessible(page)

    page.locator(f".badge[data-word='{first}']").tap()
    expect(page.locator(f".region[data-word='{first}']")).to_have_class(re.compile("vetoed"))
    page.get_by_role("checkbox", name="Mark “Region 2” as a good clue").tap()
    page.locator(".feature .word").nth(2).tap()
    go_to_review(page)
    expect(page.locator("#vetoed .strip")).to_have_count(2)
    assert_accessible(page)
    go_on(page, "#send")
    assert read_marks(sqlite_store) == {first: "veto", second: "endorse", third: "veto"}


def test_by_keyboard_the_numbers_in_the_picture_are_the_keys(sqlite_store, visit):
    start_picture_study(sqlite_store, ARM | {"effect": "remove"})
    page = visit()
    second = page.locator(".step:visible .badge", has_text="2").get_attribute("data-word")
    page.keyboard.press("2")
    while not page.locator("#review").is_visible():
        page.keyboard.press("ArrowRight")
    go_on(page, "#send")
    assert read_marks(sqlite_store) == {second: "veto"}


def test_a_page_holds_only_the_pictures_of_its_own_task(sqlite_store, visit):
    study = start_picture_study(sqlite_store, ARM | {"branches": [1]})
    html = visit(java_script_enabled=False).content()
    [task] = crowdclean.open_results("tiny", db=sqlite_store.url).snapshot.tasks
    content = runner.read_content(study, task.model_id)
    train = restore_study(study).dataset.train
    pictures = dict(zip(train.ids, map(get_picture, train.contents), strict=True))

    allowed = {pictures[explanation.document_id] for explanation in content.explanations}
    allowed |= {study.definitions["strips"][feature] for feature in content.features}
    assert set(re.findall(r'"(data:image/[^"]*)"', html)) == allowed
    assert ".png" not in html


def test_on_a_phone_a_trust_task_shows_each_picture_above_its_rows_in_order(sqlite_store, visit):
    arm = {"task": "trust", "compare": ["uncleaned", "masks"], "branches": [1], "documents": 1}
    start_picture_study(sqlite_store, arm, gold=[{"name": "masks", "masks": "bugs/masks"}])
    parts = visit(viewport=PHONE).locator(".pair .picture, .pair .feature")
    tops = [part.bounding_box()["y"] for part in parts.all()]
    assert len(tops) > 4
    assert tops == sorted(tops)


def test_the_researcher_sees_a_workers_marks_by_their_examples(sqlite_store):
    study = describe_picture_study({"branches": [1]})
    results = crowdclean.simulate(study, db=sqlite_store.url, jobs=1)
    html = researcher(sqlite_store).get("/researcher/tiny.simulated/workers/w0001").html
    assert set(re.findall(r"Examples of (concept \d+)", html)) == set(results.votes["feature"])
