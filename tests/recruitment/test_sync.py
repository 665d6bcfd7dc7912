import random

from crowdclean import load_study, runner
from crowdclean.core.states import StudyState
from crowdclean.recruitment import payments
from crowdclean.recruitment.sync import sync_places
from crowdclean.runner.start import start_study
from crowdclean.web import create_app
from tests.support.prolific import on_prolific
from tests.support.recruiting import launch, sync_and_read_notice, take_part
from tests.support.studies import describe_study, train_all
from tests.support.visitor import Visitor


def test_when_prolific_is_down_workers_finish_and_the_researcher_is_told(
    sqlite_store, platform, caplog
):
    study = launch(sqlite_store)
    app = create_app(sqlite_store)
    worker = Visitor(app)
    _, link = platform.admit()
    _, next_link = platform.admit()
    worker.start(link)
    platform.fault = lambda request: ("before", 503)
    sync_places(study)
    assert "held up" in runner.measure_progress(study).platform_notice
    assert "held up" in caplog.text
    assert Visitor(app).finish(link).code
    assert "Refresh" in Visitor(app).get(next_link).headers
    platform.fault = lambda request: None
    sync_places(study)
    assert runner.measure_progress(study).platform_notice is None


def test_a_return_frees_the_slot_at_once(sqlite_store, platform):
    study = launch(sqlite_store, {"branches": [1]})
    app = create_app(sqlite_store)
    key, link = platform.admit()
    Visitor(app).start(link)
    platform.end_submission(key, "RETURNED")
    sync_places(study)
    assert Visitor(app).start(platform.admit()[1]).words
    assert platform.study["total_available_places"] == 1


def test_places_stop_at_the_budget_and_go_on_when_it_is_raised(sqlite_store, platform):
    study = launch(sqlite_store, {"branches": [10]}, budget=7)
    app = create_app(sqlite_store)
    while arrival := platform.admit():
        key, link = arrival
        Visitor(app).finish(link)
        platform.end_submission(key)
        sync_places(study)
    assert platform.study["total_available_places"] == 3
    assert "budget is used up" in runner.measure_progress(study).platform_notice

    raised = describe_study({"branches": [10]}, recruitment=on_prolific(budget=100))
    sync_places(start_study(sqlite_store, load_study(raised)))
    assert platform.study["total_available_places"] == 10


def test_the_budget_covers_someone_who_timed_out_and_still_sent_work(sqlite_store, platform):
    study = launch(sqlite_store, {"branches": [1, 5]}, budget=7)  # Enough for three, at 2.00 each.
    key, link = platform.admit()
    Visitor(create_app(sqlite_store)).finish(link)
    platform.end_submission(key, "TIMED-OUT")
    train_all(study)
    sync_places(study)
    assert platform.study["total_available_places"] == 2


def test_our_pause_is_lifted_but_the_researchers_own_is_not(sqlite_store, platform):
    study = launch(sqlite_store)
    runner.set_state(study, StudyState.PAUSED)
    sync_places(study)
    assert platform.study["status"] == "PAUSED"

    runner.set_state(study, StudyState.RUNNING)
    sync_places(study)
    assert platform.study["status"] == "ACTIVE"

    platform.study["status"] = "PAUSED"
    sync_places(study)
    assert platform.study["status"] == "PAUSED"


def test_a_closed_study_is_stopped_only_when_nobody_is_under_way(sqlite_store, platform):
    study = launch(sqlite_store)
    key, _ = platform.admit()
    runner.set_state(study, StudyState.CLOSED)
    sync_places(study)
    assert platform.study["status"] == "PAUSED"

    platform.end_submission(key, "RETURNED")
    sync_places(study)
    assert platform.study["status"] == "COMPLETED"


def test_places_that_are_open_already_do_not_outrun_the_budget(sqlite_store, platform):
    study = launch(sqlite_store, {"branches": [10]}, budget=7)  # Enough for three.
    take_part(study, platform, "TIMED-OUT")
    assert "budget is used up" in sync_and_read_notice(study)
    assert platform.n_open == 0


def test_a_finished_study_is_not_stopped_until_its_work_is_reviewed(sqlite_store, any_platform):
    study = launch(sqlite_store, {"branches": [2]})
    take_part(study, any_platform, "TIMED-OUT")
    take_part(study, any_platform)
    train_all(study)
    sync_places(study)
    assert any_platform.study["status"] == "PAUSED"

    payments.approve(study)
    any_platform.settle()
    sync_places(study)
    assert any_platform.study["status"] == "COMPLETED"


def test_a_study_that_is_resumed_after_our_stop_recruits_again_or_says_why_not(
    sqlite_store, any_platform
):
    study = launch(sqlite_store)
    runner.set_state(study, StudyState.CLOSED)
    sync_places(study)
    runner.set_state(study, StudyState.RUNNING)
    notice = sync_and_read_notice(study)
    if any_platform.reading.stop_is_final:
        assert "Prolific refused" in notice
    else:
        assert any_platform.n_open


def test_the_researcher_is_told_if_the_listing_leads_to_an_earlier_address(sqlite_store, platform):
    study = launch(sqlite_store)
    platform.study["external_study_url"] = "https://earlier.example.org/join/tiny?PROLIFIC_PID="
    assert "another address than public_url" in sync_and_read_notice(study)


def take_a_turn(worker, link, rng):
    """Return the status with which a participant's submission ends, or None if it goes on."""
    page = worker.start(link)
    luck = rng.random()
    if page.code:
        return "AWAITING REVIEW"
    if not page.words:
        return None
    if luck < 0.6:
        assert worker.post(veto=page.careful_vetoes[:1]).code
        return "AWAITING REVIEW"
    if luck < 0.7:
        return rng.choice(["RETURNED", "TIMED-OUT"])
    return None


def test_the_papers_tree_runs_to_the_end_through_bursts_returns_and_faults(
    sqlite_store, clock, platform
):
    budget = 660
    arm = {"branches": [10, 5, 5], "documents": 1, "words": 2, "pool": 5}
    study = launch(sqlite_store, arm, budget)
    app = create_app(sqlite_store)
    worker_rng = random.Random(0)
    fault_rng = random.Random(1)
    faults = [None] * 17 + [("before", 429), ("before", 500), ("after", 504)]
    platform.fault = lambda request: fault_rng.choice(faults)

    under_way = {}
    for _ in range(300):
        while arrival := platform.admit():  # Every open place is taken at once.
            key, link = arrival
            under_way[key] = (Visitor(app), link)
        for key, (worker, link) in list(under_way.items()):
            status = take_a_turn(worker, link, worker_rng)
            if status:
                platform.end_submission(key, status)
                del under_way[key]
        train_all(study)
        clock.pass_minutes(0.25)
        sync_places(study)
        assert platform.committed_cents <= 100 * budget
        if runner.measure_progress(study).is_finished and not under_way:
            break

    progress = runner.measure_progress(study)
    assert progress.is_finished
    assert progress.n_accepted == 310
    assert platform.admit() is None
    assert platform.count("RETURNED", "TIMED-OUT") > 20
    assert platform.study["total_available_places"] == 310
    assert payments.approve(study) == []
    assert platform.count("APPROVED") == 310
    actions = {body["action"] for _, path, body in platform.calls if "submissions" in path and body}
    assert actions == {"APPROVE"}


def test_a_listing_is_left_alone_once_the_budget_is_removed(sqlite_store, platform):
    launch(sqlite_store, {"branches": [10]}, budget=7)
    by_link = on_prolific()
    del by_link["budget"]
    changed = load_study(describe_study({"branches": [10]}, recruitment=by_link))
    platform.calls.clear()
    assert "no longer opens, pauses" in sync_and_read_notice(start_study(sqlite_store, changed))
    assert platform.calls == []


def test_closing_says_first_that_it_stops_the_listing(sqlite_store, platform):
    assert "may be final" in runner.describe_closing(launch(sqlite_store))[-1]
