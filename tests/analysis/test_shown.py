import re

import pandas as pd
import pytest

import crowdclean
from crowdclean import runner
from crowdclean.runner.drafts import save_changes
from crowdclean.runner.merging import Change
from crowdclean.web import create_app
from tests.support.simulations import GOLD
from tests.support.studies import arrive, make_posts, send, start
from tests.support.visitor import Visitor

ARM = {"branches": [1], "explainer": "contributions"}


def read_shown(store):
    return crowdclean.open_results("tiny", db=store.url).shown


@pytest.mark.parametrize(
    ("changes", "hidden"),
    [
        ({}, []),
        ({"hide": ["strengths"]}, ["weight"]),
        ({"hide": ["prediction", "highlights"]}, ["answer"]),
        ({"explainer": "none"}, ["weight"]),
    ],
)
def test_the_rows_are_in_the_order_of_the_page_and_lack_what_it_hid(sqlite_store, changes, hidden):
    start(sqlite_store, ARM | changes)
    page = Visitor(create_app(sqlite_store)).start()
    shown = read_shown(sqlite_store)
    assert list(shown["feature"]) == page.words
    assert list(shown["position"]) == [1] * 4 + [2] * 4 + [3] * 4
    assert list(shown["rank"]) == [1, 2, 3, 4] * 3
    assert [column for column in ("answer", "weight") if shown[column].isna().any()] == hidden
    assert shown[hidden].isna().all(axis=None)
    assert shown["highlighted"].any() == ("<mark" in page.html.split('id="task"')[1])


def test_a_trust_task_names_the_model_on_each_side(sqlite_store):
    arm = ARM | {"task": "trust", "compare": ["uncleaned", "topic"], "workers": 1}
    start(sqlite_store, arm, gold=GOLD)
    visitor = Visitor(create_app(sqlite_store))
    page = visitor.start()
    visitor.post(trust="0")
    results = crowdclean.open_results("tiny", db=sqlite_store.url)
    assert list(results.shown["feature"]) == re.findall(r'class="word"[^>]*>(\w+)', page.html)
    assert results.shown["explained"][0] == results.answers["value"][0]


def test_only_a_time_that_was_reported_and_can_be_true_is_exported(sqlite_store, clock, tmp_path):
    study = start(sqlite_store, ARM)
    assignment = arrive(study)
    reports = ["1/1/20.5", "1/1/3.5", "1/2/9999", "1/3/-4", "1/3/nan", "1/7/2", "rubbish"]
    changes = [Change("viewed", report, is_on=True, time_ms=1) for report in reports]
    save_changes(study, assignment.worker.id, 1, changes)
    runner.save_draft(study, assignment.worker.id, 1, {"veto": []})
    clock.pass_minutes(1)
    send(study, assignment)
    folder = crowdclean.open_results("tiny", db=sqlite_store.url).export(tmp_path / "out")
    documents = pd.read_csv(folder / "shown.csv").drop_duplicates("position")
    assert set(documents["given_seconds"]) == {0}
    assert list(documents["viewed_seconds"].fillna(-1)) == [3.5, -1, -1]
    assert set(read_shown(sqlite_store)["started_at"]) == {"1970-01-12T13:46:40.000+00:00"}


def test_new_documents_of_a_predict_task_have_no_answer_and_no_features(sqlite_store):
    data = {"test": pd.concat([make_posts(20, 4, shortcuts_hold=False), make_posts(20, 5)])}
    study = start(sqlite_store, ARM | {"task": "predict", "workers": 1}, data=data)
    arrive(study)
    shown = read_shown(sqlite_store).groupby("split")[["answer", "feature"]].count()
    assert shown.to_dict("index") == {
        "train": {"answer": 12, "feature": 12},
        "test": {"answer": 0, "feature": 0},
    }


def test_a_later_part_is_listed_once_it_is_given_and_keeps_the_earlier_times(sqlite_store, clock):
    study = start(sqlite_store, ARM | {"task": "rate", "workers": 1})
    worker_id = arrive(study).worker.id
    save_changes(study, worker_id, 1, [Change("viewed", "1/1/5", is_on=True, time_ms=1)])
    assert read_shown(sqlite_store)["feature"].isna().all()

    clock.pass_minutes(1)
    runner.submit(study, worker_id, 1, {"trust": ["yes"], "why": ["It is right"], "how": ["Words"]})
    parts = read_shown(sqlite_store).groupby("part")
    assert list(parts["feature"].count()) == [0, 12]
    assert list(parts["viewed_seconds"].count()) == [1, 0]
    assert list(parts["given_seconds"].first()) == [0, 60]
