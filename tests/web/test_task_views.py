"""Saving, sending and stopping, as a browser without JavaScript or a program does them."""

import json

import pytest

import crowdclean
from crowdclean.runner import measure_progress
from crowdclean.settings import Wording
from crowdclean.web import create_app
from tests.support.researcher import researcher
from tests.support.scheduling import grow_all
from tests.support.studies import start, train_all
from tests.support.visitor import Visitor


def open_results(store):
    return crowdclean.open_results("tiny", db=store.url)


def test_an_old_page_that_is_sent_shows_the_work_of_both_first(store):
    start(store)
    worker = Visitor(create_app(store))
    old = worker.start()
    first, second = list(dict.fromkeys(old.words))[:2]
    worker.post(worker.get("/study/tiny"), veto=[first], save="yes")
    merged = worker.post(old, veto=[second])
    assert merged.ticked == {first, second}
    assert 'id="caught-up">' in merged.html
    assert open_results(store).votes.empty
    assert worker.post(veto=[first, second]).code
    assert Wording().sent_before in worker.post(old).text
    assert set(open_results(store).votes.query("vote == 'veto'")["feature"]) == {first, second}


def test_a_program_that_posts_only_vetoes_keeps_the_other_words(sqlite_store):
    start(sqlite_store)
    worker = Visitor(create_app(sqlite_store))
    page = worker.start()
    token = {"csrf_token": page.hidden["csrf_token"]}
    draft = token | {"veto": page.words[1], "save": "quietly"}
    assert worker.client.post(page.action, data=draft).status_code == 204
    worker.client.post(page.action, data=token | {"veto": page.words[0]})
    votes = open_results(sqlite_store).votes
    assert set(votes["feature"]) == set(page.words)
    assert votes.query("vote == 'veto'")["feature"].tolist() == page.words[:1]


@pytest.mark.parametrize(
    "fields",
    [{"changes": "{"}, {"changes": json.dumps([{"field": "veto"}])}, {"base": "[]"}],
)
def test_a_garbled_draft_is_refused(sqlite_store, fields):
    start(sqlite_store)
    worker = Visitor(create_app(sqlite_store))
    assert worker.post(worker.start(), **fields).status == 400


def test_a_draft_cannot_grow_without_end(sqlite_store):
    start(sqlite_store)
    worker = Visitor(create_app(sqlite_store))
    page = worker.start()
    statuses = []
    for letter in "abc":
        change = {"field": "veto", "value": letter * 900_000, "is_on": True, "time_ms": 1}
        statuses.append(worker.post(page, changes=json.dumps([change])).status)
    assert statuses == [200, 200, 400]


@pytest.mark.parametrize(
    "arm",
    [{}, {"aggregate": "dawid-skene"}, {"marks": "both", "aggregate": "dawid-skene"}],
    ids=["majority", "dawid-skene", "three answers"],
)
def test_a_study_in_which_little_was_seen_trains_and_is_reported(sqlite_store, arm):
    study = start(sqlite_store, arm | {"branches": [1, 1], "workers": 2})
    app = create_app(sqlite_store)
    for _ in range(4):
        worker = Visitor(app)
        page = worker.start()
        assert worker.post(seen=["", page.words[0]]).code
        train_all(study)
    assert measure_progress(study).is_finished

    results = open_results(sqlite_store)
    assert len(results.votes) == 4
    assert set(results.answers.query("question != 'mark'")["value"]) == {"no"}
    results.report("report.html")
    results.export("export")
    for part in ("", "words", "workers", "models"):
        assert researcher(sqlite_store).get(f"/researcher/tiny/{part}").status == 200


def test_stopping_from_an_old_page_asks_first_if_a_later_task_has_work(sqlite_store):
    start(
        sqlite_store,
        [{"name": name, "documents": n} for n, name in enumerate("abc", 1)],
        crowd={"tasks": 3, "same_arm": False},
    )
    worker = Visitor(create_app(sqlite_store))
    worker.start()
    second = worker.post()
    warning = worker.post(save="stop")
    third = worker.post(second)
    worker.post(third, veto=third.words[:1], save="yes")
    assert Wording().stop_warning in worker.post(warning, drop=2).text
    assert worker.post(drop=3).code


def test_the_count_leaves_out_a_task_that_earlier_answers_stood_for(sqlite_store):
    arm = {"branches": [1, 1, 1], "explainer": "contributions"}
    study = start(sqlite_store, arm, crowd={"tasks": 3, "same_path": True})
    expert = Visitor(create_app(sqlite_store))
    expert.post(expert.start())
    train_all(study)
    assert not expert.get("/study/tiny").words  # Nothing was marked, so round 2 was the same.
    grow_all(study, lambda model, child: "5")
    page = expert.get("/study/tiny")
    assert "Task 2 of 2. Your answers to task 1 are saved." in " ".join(page.text.split())
