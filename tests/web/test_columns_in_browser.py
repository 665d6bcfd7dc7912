"""A task on texts with columns, in a real browser."""

import crowdclean
from tests.support.browsing import PHONE, assert_accessible, go_on, go_to_review
from tests.support.modalities import make_mixed_data
from tests.support.studies import start


def test_a_worker_vetoes_a_column_in_the_record_and_a_word_in_the_text(sqlite_store, visit):
    start(sqlite_store, {"effect": "focus", "documents": 2, "words": 6}, data=make_mixed_data())
    page = visit(viewport=PHONE)
    assert_accessible(page)
    word = page.locator(".step:visible .text mark").first
    vetoed = {word.get_attribute("data-word"), "[n links]"}
    word.click()
    page.locator(".step:visible .record mark", has_text="[n links]").click()
    go_to_review(page)
    go_on(page, "#send")
    votes = crowdclean.open_results("tiny", db=sqlite_store.url).votes
    assert set(votes.query("vote == 'veto'")["feature"]) == vetoed
