"""Each first task lists alpha, moon, omega and puck, and the gold list keeps moon and puck."""

import pytest

from crowdclean import runner
from crowdclean.analysis.list_agreement import measure_list_agreement
from crowdclean.core.states import StudyState
from crowdclean.report.result_tables import ResultTables
from tests.support.hand_built import OOD_LABELS, HandBuilt, list_rows
from tests.support.simulations import GOLD, simulate

EASE = {"question": "How easy was it?", "name": "ease", "scale": 5}


def build(store, branches, *, workers=1, second=None, **sections):
    arm = {"branches": branches, "workers": workers}
    arms = [arm | {"name": "a"}, arm | {"name": "b"} | (second or {})]
    built = HandBuilt(store, arms, gold=GOLD, survey=[EASE], **sections)
    built.train("a/0", OOD_LABELS)
    built.train("b/0", OOD_LABELS)
    return built


def work(built, model, vetoes=(), *, minutes=1, ease=""):
    worker = built.admit()
    built.veto(model, list(vetoes), seconds=60 * minutes, worker=worker)
    runner.answer_survey(built.study, worker.id, {"ease": str(ease)})


def read(built, table, outcome, *columns):
    rows = getattr(ResultTables(built.take_snapshot()), table)
    return list_rows(rows[rows["outcome"] == outcome], *columns)


def test_a_clear_difference_gets_its_verdict_only_once_both_arms_are_finished(sqlite_store):
    built = build(sqlite_store, [4])
    for path in range(1, 5):
        work(built, f"a/{path}", ["alpha", "omega"], minutes=10 + path / 10, ease=path)
        work(built, f"b/{path}", ["alpha"], minutes=2 + path / 10, ease=path if path > 1 else "")
    assert read(built, "outcome_comparisons", "minutes", "verdict", "p") == [("unfinished", None)]
    for path in range(1, 5):
        built.train(f"a/{path}", OOD_LABELS)
        built.train(f"b/{path}", OOD_LABELS)

    assert read(built, "outcomes", "agreement: topic", "arm", "mean") == [("a", 1), ("b", 0.75)]
    assert read(built, "outcomes", "survey: ease", "n", "n_missing", "mean") == [
        (4, 0, 2.5),
        (3, 1, 3),
    ]
    table = ResultTables(built.take_snapshot()).outcome_comparisons.set_index("outcome")
    minutes = table.loc["minutes"]
    assert (minutes["arm"], minutes["against"], minutes["verdict"]) == ("b", "a", "lower")
    assert minutes["difference"] == pytest.approx(-8)
    assert minutes["p_corrected"] == pytest.approx(4 * minutes["p"])
    # Alone, this difference would count.
    assert table.loc["vetoes", "p"] < 0.05 < table.loc["vetoes", "p_corrected"]
    assert table.loc["vetoes", "verdict"] == "unclear"


def test_many_people_on_one_path_allow_no_test(sqlite_store):
    built = build(sqlite_store, [1], workers=3)
    for minutes in (1, 2, 3):
        work(built, "a/1", minutes=minutes)
        work(built, "b/1", minutes=20 + minutes)
    runner.set_state(built.study, StudyState.CLOSED)
    assert read(built, "outcomes", "minutes", "n", "n_paths", "low") == [(3, 1, None)] * 2
    assert read(built, "outcome_comparisons", "minutes", "verdict") == [("one path",)]
    assert read(built, "outcome_comparisons", "survey: ease", "verdict") == [("too few",)]


def test_a_person_counts_once_in_their_first_arm_and_only_with_work_in_use(sqlite_store):
    built = build(sqlite_store, [3], crowd={"tasks": 3})
    worker = built.admit()
    for number, (model, minutes) in enumerate([("a/1", 1), ("b/1", 9), ("a/2", 2)], 1):
        built.veto(model, [], seconds=60 * minutes, worker=worker, number=number)
    runner.answer_survey(built.study, worker.id, {"ease": "5"})
    built.veto("b/2", [], attentive=False)
    built.veto("b/3", [])
    runner.exclude_worker(built.study, "w0003", reason="a bot")
    assert read(built, "outcomes", "minutes", "n", "mean") == [(1, 1.5), (0, None)]
    assert read(built, "outcomes", "survey: ease", "n", "n_missing") == [(0, 1), (0, 0)]


def test_an_unmarked_feature_is_an_opinion_only_where_nobody_can_endorse(sqlite_store):
    built = build(sqlite_store, [1], second={"marks": "both"})
    work(built, "a/1", ["moon"])
    built.mark("b/1", veto=["moon"], endorse=["puck"])
    snapshot = built.take_snapshot()
    agree = measure_list_agreement(snapshot, snapshot.used_tasks, "relevant.txt")
    assert agree == {"w0001": (4, 1), "w0002": (2, 1)}
    opposite = measure_list_agreement(snapshot, snapshot.used_tasks, "relevant.txt", is_kept=False)
    assert opposite["w0001"] == (4, 3)
    assert read(built, "outcomes", "endorsements", "arm", "mean") == [("b", 1)]


def test_simulated_ratings_get_no_test_and_say_that_they_mean_nothing(tmp_path):
    arm = {"branches": [3], "explainer": "contributions"}
    survey = [EASE, {"question": "Why?", "required": True, "when": "before"}]
    results = simulate([arm | {"name": "a"}, arm | {"name": "b"}], survey=survey)
    assert results.workers["survey: ease"].nunique() > 1
    ease = results.outcome_comparisons.set_index("outcome").loc["survey: ease"]
    assert ease["verdict"] == "random answers"
    assert results.shown[["started_at", "given_seconds", "viewed_seconds"]].isna().all(axis=None)
    assert "mean nothing" in (results.export(tmp_path) / "outcomes.csv").read_text()
