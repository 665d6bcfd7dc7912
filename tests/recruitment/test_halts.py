"""Whose halt is lifted, under each reading of Prolific's documents."""

import pytest

from crowdclean import runner
from crowdclean.core.states import StudyState
from crowdclean.recruitment import payments
from crowdclean.recruitment.listing_record import read_listing
from crowdclean.recruitment.sync import sync_places
from tests.support.recruiting import enter, launch, sync_and_read_notice, take_part
from tests.support.studies import send, train_all

HALTS = pytest.mark.parametrize("action", ["PAUSE", "STOP"])


def assert_left_halted(study, platform):
    train_all(study)
    n_places = platform.study["total_available_places"]
    for _ in range(2):
        assert "may be yours" in sync_and_read_notice(study)
        assert platform.study["status"] != "ACTIVE"
        assert platform.study["total_available_places"] == n_places


def assert_recruiting(study, platform):
    train_all(study)
    assert sync_and_read_notice(study) == ""
    assert platform.n_open > 0


def pause_through_crowdclean(study):
    runner.set_state(study, StudyState.PAUSED)
    sync_places(study)
    runner.set_state(study, StudyState.RUNNING)


@HALTS
def test_a_halt_with_unreviewed_work_stays(sqlite_store, any_platform, action):
    study = launch(sqlite_store)
    take_part(study, any_platform)
    any_platform.move(action)
    assert_left_halted(study, any_platform)
    payments.approve(study)
    any_platform.settle()
    assert_left_halted(study, any_platform)


@HALTS
def test_a_halt_stays_when_those_under_way_fill_every_place(sqlite_store, any_platform, action):
    study = launch(sqlite_store, {"branches": [1, 1]})
    key, assignment = enter(study, any_platform)
    any_platform.move(action)
    sync_places(study)
    send(study, assignment)
    any_platform.end_submission(key)
    assert_left_halted(study, any_platform)
    any_platform.end_submission(key, "RETURNED")
    assert_left_halted(study, any_platform)


@HALTS
def test_a_halt_stays_when_the_last_person_gives_up(sqlite_store, any_platform, action):
    study = launch(sqlite_store)
    take_part(study, any_platform)
    key, _ = enter(study, any_platform)
    sync_places(study)
    any_platform.move(action)
    any_platform.end_submission(key, "RETURNED")
    assert_left_halted(study, any_platform)


def test_a_stop_during_our_pause_stays(sqlite_store, any_platform):
    study = launch(sqlite_store)
    take_part(study, any_platform)
    pause_through_crowdclean(study)
    any_platform.move("STOP")
    assert_left_halted(study, any_platform)


def test_a_stop_during_prolifics_pause_stays(sqlite_store, any_platform):
    study = launch(sqlite_store)
    key = take_part(study, any_platform)
    take_part(study, any_platform)
    any_platform.end_submission(key, "REJECTED")
    sync_places(study)  # The next models are not trained yet, so nobody is wanted.
    if any_platform.study["status"] != "PAUSED":
        any_platform.move("START")
    any_platform.move("STOP")
    assert_left_halted(study, any_platform)


def test_a_pause_stays_if_the_researcher_lifted_ours_while_we_were_away(sqlite_store, platform):
    study = launch(sqlite_store)
    pause_through_crowdclean(study)
    pause_through_crowdclean(study)  # This pass sees that the pause has taken effect.
    platform.move("START")
    take_part(study, platform)
    platform.move("PAUSE")
    assert_left_halted(study, platform)


@HALTS
@pytest.mark.parametrize("status", [400, 500])
def test_a_halt_stays_after_our_own_pause_failed(sqlite_store, platform, action, status):
    study = launch(sqlite_store)
    faults = {"POST": ("before", status)}
    platform.fault = lambda request: faults.pop(request.method, None)
    pause_through_crowdclean(study)
    platform.move(action)
    assert_left_halted(study, platform)


def test_a_pause_stays_after_the_reply_to_our_start_was_lost(sqlite_store, platform):
    study = launch(sqlite_store)
    pause_through_crowdclean(study)
    platform.fault = lambda request: ("after", 504) if "transition" in request.path else None
    sync_places(study)
    platform.move("PAUSE")
    assert_left_halted(study, platform)


def test_a_stop_in_the_middle_of_a_pass_stays(sqlite_store, any_platform):
    study = launch(sqlite_store, {"branches": [1, 3]})
    take_part(study, any_platform, "TIMED-OUT")
    train_all(study)

    def stop_while_the_price_is_asked(request):
        if "cost" in request.path:
            any_platform.move("STOP")

    any_platform.fault = stop_while_the_price_is_asked
    sync_places(study)
    assert_left_halted(study, any_platform)


@pytest.mark.parametrize("status", ["RETURNED", "REJECTED"])
@pytest.mark.parametrize("is_seen_full", [True, False])
def test_a_full_study_goes_on_after_a_submission_is_taken_back(
    sqlite_store, any_platform, status, is_seen_full
):
    study = launch(sqlite_store)
    key = take_part(study, any_platform)
    take_part(study, any_platform)
    if is_seen_full:
        sync_places(study)
    any_platform.end_submission(key, status)
    assert_recruiting(study, any_platform)


@pytest.mark.parametrize("is_reviewed", [True, False])
def test_the_place_of_someone_who_declined_is_filled(sqlite_store, any_platform, is_reviewed):
    study = launch(sqlite_store, {"branches": [2]})
    take_part(study, any_platform)
    key, _ = any_platform.admit()
    sync_places(study)
    any_platform.end_submission(key)  # Their code asks them to return it.
    any_platform.end_submission(key, "RETURNED")
    if is_reviewed:
        payments.approve(study)
        any_platform.settle()
    assert_recruiting(study, any_platform)


def test_after_a_long_outage_a_pause_that_may_be_the_researchers_stays(
    sqlite_store, clock, platform
):
    study = launch(sqlite_store)
    key = take_part(study, platform)
    platform.end_submission(key, "REJECTED")
    take_part(study, platform)
    platform.move("PAUSE")
    clock.pass_minutes(60)
    assert_left_halted(study, platform)


def test_recruiting_goes_on_when_the_researcher_lifts_their_pause(sqlite_store, any_platform):
    study = launch(sqlite_store)
    any_platform.move("PAUSE")
    assert_left_halted(study, any_platform)
    any_platform.move("START")
    take_part(study, any_platform)
    take_part(study, any_platform)
    assert_recruiting(study, any_platform)


def test_a_pause_by_the_first_release_is_lifted(sqlite_store, platform):
    study = launch(sqlite_store)
    platform.move("PAUSE")
    record = {"id": read_listing(study)["id"], "halted": True}
    with study.write() as transaction:
        transaction.update_study(listing=record)
    assert_recruiting(study, platform)


@pytest.mark.parametrize("status", [400, 429, 500])
def test_a_full_study_goes_on_though_the_start_after_new_places_failed(
    sqlite_store, any_platform, status
):
    study = launch(sqlite_store)
    take_part(study, any_platform)
    take_part(study, any_platform)
    train_all(study)
    any_platform.fault = lambda request: (
        ("before", status) if "transition" in request.path else None
    )
    sync_places(study)
    any_platform.fault = lambda request: None
    assert_recruiting(study, any_platform)


def test_a_study_that_a_late_finisher_fills_goes_on(sqlite_store, any_platform):
    study = launch(sqlite_store, {"branches": [1, 2]})
    late = take_part(study, any_platform, "TIMED-OUT")
    any_platform.admit()
    any_platform.end_submission(late)
    assert_recruiting(study, any_platform)
