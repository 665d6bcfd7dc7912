from crowdclean import runner
from crowdclean.analysis.tables import tabulate_tasks
from crowdclean.analysis.workers import tabulate_key, tabulate_workers
from tests.support.hand_built import HandBuilt, build_example, list_rows

GOOD = [f"good{number}" for number in range(12)]
BAD = [f"bad{number}" for number in range(12)]


def test_workers_show_how_far_each_got(example):
    table = tabulate_workers(example)
    columns = ["worker", "stage", "outcome", "n_tasks", "minutes", "n_failed_checks", "holds_slot"]
    assert list_rows(table, *columns)[-3:] == [
        ("w0007", "exit", "done", 1, 0.5, 0, False),
        ("w0008", "exit", "done", 1, 0.1, 1, False),
        ("w0009", "task", None, 0, 0, 0, True),
    ]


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


def build_long_tasks(store, arm):
    built = HandBuilt(store, {"branches": [1], "workers": 10} | arm)
    built.shown_first = [*GOOD, *BAD]
    built.train("crowd/0", "ssssaassaa")
    return built


def test_work_that_tells_no_words_apart_is_flagged_and_is_not_reliable(sqlite_store):
    built = build_long_tasks(sqlite_store, {})
    for vetoes in (GOOD + BAD, GOOD[1:] + BAD, [], GOOD, BAD, BAD, BAD, BAD, BAD):
        built.veto("crowd/1", vetoes)
    snapshot = built.take_snapshot()
    table = tabulate_workers(snapshot).round(2)
    assert list_rows(table, "reliability", "n_compared", "flags")[:5] == [
        (0.5, 24, "crossed out everything; no better than guessing"),
        (0.54, 24, "crossed out nearly everything; no better than guessing"),
        (0.5, 24, "marked nothing; no better than guessing"),
        (0, 24, "no better than guessing"),
        (1, 24, None),
    ]
    assert tabulate_tasks(snapshot)["flag"].notna().tolist() == [True] * 3 + [False] * 6


def test_a_lone_worker_who_marks_everything_is_flagged_and_has_no_reliability(sqlite_store):
    built = build_long_tasks(sqlite_store, {"marks": "both"})
    built.mark("crowd/1", endorse=GOOD + BAD)
    built.mark("crowd/1")  # Leaving the words unmarked says nothing of them.
    assert list_rows(tabulate_workers(built.take_snapshot()), "reliability", "flags") == [
        (None, "endorsed everything"),
        (None, "marked nothing"),
    ]


def test_work_on_discarded_models_is_no_evidence(sqlite_store):
    built = build_long_tasks(sqlite_store, {"branches": [2], "workers": 2})
    for model in ("crowd/1", "crowd/1", "crowd/2"):
        built.veto(model, BAD)
    assert tabulate_workers(built.take_snapshot())["reliability"].notna().all()
    runner.exclude_worker(built.study, "w0001", regrow=False)
    assert tabulate_workers(built.take_snapshot())["reliability"].isna().all()


def test_a_trust_study_has_no_reliability_and_no_flags(sqlite_store):
    arm = {"task": "trust", "branches": [1], "workers": 12, "compare": ["uncleaned", "topic"]}
    built = HandBuilt(sqlite_store, arm, gold=[{"name": "topic", "keep": "relevant.txt"}])
    built.train("crowd/0", "ssssaassaa")
    for number in range(1, 13):
        built.choose(f"crowd/{number}", "topic")
    snapshot = built.take_snapshot()
    rows = list_rows(tabulate_workers(snapshot), "reliability", "n_compared", "flags")
    assert set(rows) == {(None, 0, None)}


def test_a_workers_marks_are_counted(marked):
    table = tabulate_workers(marked)
    assert list_rows(table, "n_vetoes", "n_endorsements", "n_unmarked") == [
        (2, 1, 1),
        (1, 2, 1),
        (1, 1, 1),
        (0, 0, 3),
        (2, None, None),  # This worker had two answers.
    ]


def test_marks_are_counted_in_unused_work_too(example):
    assert list_rows(tabulate_workers(example), "worker", "n_vetoes")[-2:] == [
        ("w0008", 1),  # They failed a check.
        ("w0009", None),  # They have sent nothing.
    ]
