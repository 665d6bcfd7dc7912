import pytest

from crowdclean import runner
from crowdclean.analysis.workers import count_funnel, tabulate_key, tabulate_workers
from crowdclean.core.states import StudyState
from tests.support.hand_built import HandBuilt, build_example, list_rows


def test_workers_show_how_far_each_got(example):
    table = tabulate_workers(example)
    columns = ["worker", "stage", "outcome", "n_tasks", "minutes", "n_failed_checks", "holds_slot"]
    assert list_rows(table, *columns)[-3:] == [
        ("w0007", "exit", "done", 1, 0.5, 0, False),
        ("w0008", "exit", "done", 1, 0.1, 1, False),
        ("w0009", "task", None, 0, 0, 0, True),
    ]
    assert table["reliability"].notna().tolist() == [True] * 7 + [False] * 2


def test_an_overdue_lease_holds_no_slot(sqlite_store, clock):
    built = build_example(sqlite_store)
    clock.pass_minutes(11)
    assert not tabulate_workers(built.take_snapshot())["holds_slot"].any()


def test_a_workers_row_has_all_their_tasks_their_survey_and_their_exclusion(sqlite_store):
    survey = [{"question": "Age?"}, {"question": "Comments?"}]
    built = HandBuilt(sqlite_store, crowd={"tasks": 2}, survey=survey)
    built.train("crowd/0", "ssssaassaa")
    worker = built.admit("PID-7")
    built.veto("crowd/1", [], seconds=60, worker=worker)
    built.veto("crowd/2", [], seconds=90, worker=worker, number=2)
    runner.answer_survey(built.study, worker.id, {"Comments?": "Fun"})
    runner.exclude_worker(built.study, worker.name, reason="a bot")

    snapshot = built.take_snapshot()
    columns = ["n_tasks", "minutes", "exclusion", "survey: Age?", "survey: Comments?"]
    assert list_rows(tabulate_workers(snapshot), *columns) == [(2, 2.5, "a bot", None, "Fun")]
    assert list_rows(tabulate_key(snapshot), "worker", "participant") == [("w0001", "PID-7")]
    assert count_funnel(snapshot)["sent it"] == 1


def test_a_worker_who_always_contradicts_the_rest_is_worse_than_guessing(sqlite_store):
    built = HandBuilt(sqlite_store, {"branches": [1], "workers": 10})
    built.train("crowd/0", "ssssaassaa")
    built.veto("crowd/1", ["moon", "puck"])
    for _ in range(9):
        built.veto("crowd/1", ["alpha", "omega"])
    contrary, *careful = tabulate_workers(built.take_snapshot())["reliability"]
    # Two real votes on each kind of word are pooled with two imagined ones at the crowd's 90%.
    assert contrary == pytest.approx((0 + 1.8) / 4, abs=0.001)
    assert careful == pytest.approx([(2 + 1.8) / 4] * 9, abs=0.001)


def test_the_funnel_counts_those_who_reached_each_stage(sqlite_store):
    built = build_example(sqlite_store)  # Nine got a task; one holds it, and one failed a check.
    study = built.study
    runner.join(study)  # Still at the consent form.
    declining = runner.join(study)
    runner.answer_consent(study, declining.id, agreed=False)
    waiting = built.admit()
    runner.set_state(study, StudyState.CLOSED)
    runner.assign_task(study, waiting.id)  # Turned away after consenting.
    runner.join(study)  # These two are turned away on arrival.
    runner.join(study)
    assert list(count_funnel(built.take_snapshot()).items()) == [
        ("joined", 14),
        ("consented", 10),
        ("got a task", 9),
        ("sent it", 8),
        ("work in use", 7),
    ]


def test_a_workers_marks_are_counted_and_without_any_they_have_no_reliability(marked):
    table = tabulate_workers(marked)
    assert list_rows(table, "n_vetoes", "n_endorsements", "n_unmarked") == [
        (2, 1, 1),
        (1, 2, 1),
        (1, 1, 1),
        (0, 0, 3),
        (2, None, None),  # This worker had two answers.
    ]
    assert table["reliability"].notna().tolist() == [True, True, True, False, True]


def test_marks_are_counted_in_unused_work_too(example):
    assert list_rows(tabulate_workers(example), "worker", "n_vetoes")[-2:] == [
        ("w0008", 1),  # They failed a check.
        ("w0009", None),  # They have sent nothing.
    ]


def test_reliability_over_arms_is_weighted_by_the_votes_that_count(sqlite_store):
    arms = [
        {"name": "two", "branches": [1], "workers": 10},
        {"name": "three", "branches": [1], "workers": 10, "marks": "both"},
    ]
    built = HandBuilt(sqlite_store, arms, crowd={"tasks": 2})
    built.train("two/0", "ssssaassaa")
    built.train("three/0", "ssssaassaa")
    worker = built.admit()
    built.veto("two/1", ["moon", "puck"], worker=worker)
    built.mark("three/1", veto=["alpha"], endorse=["moon"], worker=worker, number=2)
    for _ in range(9):
        built.veto("two/1", ["alpha", "omega"])
        built.mark("three/1", veto=["alpha"], endorse=["moon"])

    table = tabulate_workers(built.take_snapshot())
    in_two = (0 + 1.8) / 4  # They contradict everyone.
    in_three = (1 + 95) / 101  # Workers who are all alike get 100 imagined votes at 95%.
    assert table["reliability"][0] == pytest.approx((4 * in_two + 2 * in_three) / 6, abs=0.001)
    assert list_rows(table, "n_vetoes", "n_endorsements", "n_unmarked")[0] == (3, 1, 2)
