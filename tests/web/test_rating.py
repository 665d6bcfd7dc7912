"""A rate task over HTTP and without script. The first answers come before any explanation."""

import csv
import json
from pathlib import Path

import pytest

import crowdclean
from crowdclean import runner
from crowdclean.web import create_app
from tests.support.rating import start_rating
from tests.support.researcher import read, researcher
from tests.support.visitor import Visitor

FIRST = {"trust": "yes", "why": "Mostly right.", "how": "By the topic."}
SECOND = {"trust": "no", "why": "Odd clues.", "how": "By weekdays."}


@pytest.fixture
def visitor(sqlite_store):
    return Visitor(create_app(sqlite_store))


def read_answers(study):
    with study.read() as transaction:
        submissions = transaction.tasks.read_submissions()
    looks = {}
    for submission in submissions:
        for question, look, value in submission.answers:
            looks.setdefault(look, {})[question] = value
    return looks


def shows_clues(page):
    return "<mark" in page.html or 'class="feature"' in page.html


def test_explanations_come_only_once_the_first_answers_are_stored(sqlite_store, visitor):
    study = start_rating(sqlite_store)
    first = visitor.start()
    assert first.text.count("The computer’s answer:") == first.text.count("The right answer:") == 5
    assert not shows_clues(first)
    assert "clue" not in first.text

    assert not shows_clues(visitor.post(save="review", **FIRST))
    assert not shows_clues(visitor.get("/study/tiny?part=2"))
    assert visitor.post(first, why="No choice.").status == 400
    early = visitor.client.post(f"{first.action}?part=2", data=first.hidden | SECOND)
    assert early.status_code == 404
    assert read_answers(study) == {}

    visitor.get("/study/tiny")
    second = visitor.post(**FIRST)
    assert read_answers(study) == {"before": FIRST}
    assert shows_clues(second)
    assert "now with the clues" in second.text
    assert FIRST["why"] not in second.html
    assert " checked" not in second.html

    assert "Your answers are saved." in visitor.post(**SECOND).text
    assert read_answers(study) == {"before": FIRST, "after": SECOND}


def test_an_old_first_page_changes_neither_look(sqlite_store, visitor):
    study = start_rating(sqlite_store)
    old = visitor.start()
    visitor.get("/study/tiny")
    visitor.post(**FIRST)
    late = {"trust": "no", "why": "Hindsight.", "how": "Hindsight."}

    page = visitor.post(old, **late)
    assert "Only the answers sent first are saved." in page.text
    assert "Part 2 of 2" in page.text
    assert "Hindsight" not in visitor.post(old, save="review", **late).html
    changes = json.dumps([["why", "Hindsight.", True, 1]])
    reply = visitor.client.post(old.action, data=old.hidden | {"changes": changes})
    assert reply.json() == {"isOver": True}
    assert "Hindsight" not in visitor.get("/study/tiny").html
    assert read_answers(study) == {"before": FIRST}


def test_a_worker_whose_lease_ran_out_goes_on_at_the_second_look(sqlite_store, clock, visitor):
    start_rating(sqlite_store)
    visitor.start()
    visitor.post(**FIRST)
    clock.pass_minutes(30)
    assert "Part 2 of 2" in visitor.get("/join/tiny").text


def test_nobody_takes_over_an_id_between_the_looks(sqlite_store):
    study = start_rating(sqlite_store)
    worker = runner.join(study, "p1")
    runner.answer_consent(study, worker.id, agreed=True)
    runner.read_instructions(study, worker.id)
    worker = runner.assign_task(study, worker.id).worker
    assert runner.may_take_over(study, worker)
    runner.submit(study, worker.id, 1, {"trust": ["yes"]})
    assert not runner.may_take_over(study, worker)


def test_the_control_is_asked_twice_and_promised_no_clues(sqlite_store, visitor):
    wording = {"rate_how": "What does it go by?"}
    start_rating(sqlite_store, {"explainer": "none", "wording": wording})
    assert "What does it go by?" in visitor.start().text
    second = visitor.post(**FIRST)
    assert "Here are the same examples once more." in second.text
    assert not shows_clues(second)
    assert "clue" not in second.text


def test_what_an_arm_hides_stays_hidden_at_both_looks(sqlite_store, visitor):
    start_rating(sqlite_store, {"hide": ["strengths", "highlights"]})
    for page in (visitor.start(), visitor.post(**FIRST)):
        assert 'class="strength' not in page.html
        assert "<mark" not in page.html
    assert 'class="feature"' in page.html


@pytest.mark.parametrize(("is_right", "state"), [(True, "accepted"), (False, "failed check")])
def test_attention_checks_come_with_the_second_look(sqlite_store, visitor, is_right, state):
    study = start_rating(sqlite_store, crowd={"attention_checks": 1})
    assert "check-0" not in visitor.start().html
    asked = visitor.post(**FIRST).text.split("please choose “")[1].split("”")[0]
    visitor.post(**SECOND, **{"check-0": asked if is_right else "none"})
    with study.read() as transaction:
        assert [task.state for task in transaction.tasks.find()] == [state]


def test_free_text_is_bounded_and_stays_text(sqlite_store, visitor):
    study = start_rating(sqlite_store)
    markup = "</textarea><script>alert(1)</script>"
    visitor.start()
    assert "<script>alert" not in visitor.post(save="review", why=markup).html
    visitor.post(trust="yes", why=markup, how="=1+1")
    visitor.post(trust="no", why="a\r\n\0" * 2000, how="  ")
    assert read_answers(study)["after"] == {"trust": "no", "why": "a\n" * 500, "how": ""}

    results = crowdclean.open_results("tiny", db=sqlite_store.url)
    report = results.report("report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert" in report
    assert "<script>alert" not in report
    shared = results.export("shared")
    assert not any("alert(1)" in path.read_text(encoding="utf-8") for path in shared.glob("*.*"))
    results.export("export", free_text=True)
    with Path("export/ratings.csv").open(encoding="utf-8", newline="") as file:
        assert next(csv.DictReader(file))["how"] == "'=1+1"


def test_the_dashboard_follows_a_worker_through_both_looks(sqlite_store, visitor):
    start_rating(sqlite_store)
    dashboard = researcher(sqlite_store)
    visitor.start()
    visitor.post(**FIRST)
    assert "There is no result yet." in read(dashboard, "tiny/")
    assert "under way" in read(dashboard, "tiny/workers/w0001")

    visitor.post(**SECOND)
    overview = read(dashboard, "tiny/")
    assert "went from 100% to 0% on seeing explanations in “crowd” so far (1 of 2" in overview
    assert "w0001 before yes Mostly right. By the topic. after no Odd clues." in overview
    account = "Trusted the model at the first look, but not at the second."
    assert account in read(dashboard, "tiny/workers/w0001")
