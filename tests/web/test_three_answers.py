"""The page with three answers, through HTTP."""

import re

import pandas as pd
import pytest

import crowdclean
from crowdclean.modalities.text.passages import locate_others
from crowdclean.runner.start import start_study
from crowdclean.settings import Wording
from crowdclean.web import create_app
from tests.support.studies import start, train_all
from tests.support.visitor import Visitor

BOTH = {"marks": "both", "documents": 1, "words": 2}
BRIEFING = Wording().endorse_instructions


def read_votes(store, name="tiny"):
    """Return the stored votes, by word."""
    votes = crowdclean.open_results(name, db=store.url).votes
    return dict(zip(votes["feature"], votes["vote"], strict=True))


def start_on(store, astro, sport):
    """Start a study on these two texts, and return a worker who has not joined yet."""
    posts = pd.DataFrame({"text": [astro, sport], "label": ["astro", "sport"]})
    start(store, BOTH | {"documents": 2}, data={"train": posts})
    return Visitor(create_app(store))


def test_all_three_answers_and_an_added_word_are_stored(store):
    start(store, BOTH | {"words": 3})
    worker = Visitor(create_app(store))
    page = worker.start()
    first, second, third = page.words
    added = page.offered[0]
    assert len(page.offered) == 6  # A post has nine words.
    assert worker.post(page, endorse=["unheard"]).status == 400
    assert worker.post(page, veto=[added]).status == 400
    assert worker.post(page, veto=[first], endorse=[second, added, ""]).code
    assert read_votes(store) == {first: "veto", second: "endorse", third: "keep", added: "endorse"}


def test_a_word_of_a_document_outside_the_task_is_refused(sqlite_store):
    start(sqlite_store, BOTH)
    worker = Visitor(create_app(sqlite_store))
    page = worker.start()
    (elsewhere,) = {"alpha", "omega"} - {*page.words, *page.offered}
    assert worker.post(page, endorse=[elsewhere]).status == 400


def test_with_two_answers_nothing_speaks_of_a_third_and_none_is_taken(sqlite_store):
    start(sqlite_store)
    worker = Visitor(create_app(sqlite_store))
    worker.get("/join/tiny")
    instructions = worker.post()
    page = worker.post()
    assert "endorse" not in instructions.html + page.html
    assert "✓" not in instructions.html + page.html
    assert worker.post(page, endorse=page.words[:1]).status == 400


def test_a_draft_comes_back_as_it_would_be_stored(sqlite_store):
    start(sqlite_store, BOTH | {"words": 3})
    worker = Visitor(create_app(sqlite_store))
    page = worker.start()
    first, second, both = page.words
    added = page.offered[0]
    saved = worker.post(veto=[first, both], endorse=[second, both, added], save="yes")
    assert saved.ticked == {first}
    assert saved.endorsed == {second, added}
    assert saved.read_review("vetoed") == [first]
    assert saved.read_review("endorsed") == sorted([second, added])
    assert saved.read_review("kept") == [both]
    assert f"now not marked: {both}" in saved.text
    assert set(re.findall(r'endorsed" data-word="(\w+)"', saved.html)) == {second, added}
    assert not Visitor(create_app(sqlite_store)).start().endorsed


def test_if_all_arms_can_endorse_the_instructions_and_the_quiz_say_so(sqlite_store):
    quiz = [{"question": "Which?", "options": ["Yes", "No"], "answer": "Yes"}]
    start(sqlite_store, BOTH, wording={"instructions": "Our own words."}, quiz=quiz)
    worker = Visitor(create_app(sqlite_store))
    worker.get("/join/tiny")
    instructions = worker.post()
    assert "Mark it as a good clue" in instructions.text
    for page in (instructions, worker.post()):
        assert "Our own words." in page.text
        assert BRIEFING in page.text
    task = worker.post(**{"answer-0": "Yes"})
    assert task.words
    assert task.text.count(BRIEFING) == 1  # In the instructions, which can be opened again.


def test_if_only_some_arms_can_endorse_only_their_task_pages_say_so(sqlite_store):
    start(sqlite_store, [{"name": "two", "branches": [1]}, BOTH | {"branches": [1]}])
    app = create_app(sqlite_store)
    seen = set()
    for _ in range(2):
        worker = Visitor(app)
        worker.get("/join/tiny")
        assert "✓" not in worker.post().text
        page = worker.post()
        seen.add((bool(page.offered), BRIEFING in page.text))
    assert seen == {(True, True), (False, False)}


@pytest.mark.parametrize(
    ("astro", "sport"),
    [
        ("火箭飞向月球，宇航员看见地球", "球员在冰场比赛，观众非常高兴"),
        ("صاروخ إلى القمر غدا", "كرة على الجليد اليوم"),
        ("<b>Rocket</b> &amp; Café doesn’t", '"puck" <i>rink</i> GOAL'),
    ],
    ids=["Chinese", "Arabic", "markup"],
)
def test_every_word_that_can_be_tapped_is_offered_and_accepted(sqlite_store, astro, sport):
    worker = start_on(sqlite_store, astro, sport)
    page = worker.start()
    assert astro in page.text
    assert sport in page.text
    assert page.html.count("<span data-word=") >= len(page.offered) > 1
    assert worker.post(endorse=page.offered).code
    votes = read_votes(sqlite_store)
    assert {word for word in votes if votes[word] == "endorse"} == set(page.offered)


def test_a_huge_text_adds_a_bounded_amount_to_the_page(sqlite_store):
    filler = " ".join(f"w{number % 3000}" for number in range(133_000))
    text = f"{filler} finale"
    worker = start_on(sqlite_store, text, "puck on the rink")
    page = worker.start()
    assert len(text) > 740_000
    assert len(page.html) < len(text) + 200_000
    assert Wording().add_limit in page.text
    assert worker.post(endorse=["finale"]).code


def test_words_can_be_tapped_in_the_opening_and_near_a_marked_word_but_not_inside_it():
    text = "Opening " + "- " * 6000 + "far " + "- " * 100 + "near X-ray"
    assert [span.word for span in locate_others(text, ["x-ray"])] == ["opening", "near"]


def test_another_column_of_a_table_can_be_added(sqlite_store):
    arm = BOTH | {"name": "crowd", "branches": [1], "pool": 4, "samples": 100}
    data = {"dataset": "leaky-tumours", "table": True}
    study = crowdclean.load_study({"name": "tiny", "data": data, "arm": [arm]})
    train_all(start_study(sqlite_store, study))
    worker = Visitor(create_app(sqlite_store))
    page = worker.start()
    assert len({*page.words, *page.offered}) == len(page.words + page.offered) == 12
    assert worker.post(page, endorse=["label"]).status == 400
    assert worker.post(page, endorse=page.offered[:1]).code
    assert read_votes(sqlite_store)[page.offered[0]] == "endorse"
