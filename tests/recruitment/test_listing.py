import time

import pytest

from benchmarks.servers import wait_until
from crowdclean.core.errors import PlatformError, StudyError
from crowdclean.recruitment import listing
from crowdclean.recruitment.prolific import Prolific
from crowdclean.recruitment.sync import sync_places
from crowdclean.storage import Store
from tests.support.prolific import FEE, on_prolific
from tests.support.recruiting import launch
from tests.support.studies import start


def test_a_draft_spends_nothing_until_it_is_published(sqlite_store, platform):
    study = start(sqlite_store, recruitment=on_prolific())
    with Prolific() as prolific:
        assert listing.quote(study, prolific).cost == pytest.approx(4 * 1.5 * FEE)
        listing.create_draft(study, prolific)
    sync_places(study)
    assert platform.study["status"] == "UNPUBLISHED"
    assert platform.study["reward"] == 150
    assert platform.admit() is None


def test_the_quote_gives_the_hourly_pay(sqlite_store, platform):
    study = start(sqlite_store, recruitment=on_prolific() | {"minutes": 10})
    with Prolific() as prolific:
        assert listing.quote(study, prolific).hourly_pay == pytest.approx(6 * 1.5)


@pytest.mark.parametrize("fault", [("before", 429), ("before", 500), ("after", 502), "slow"])
def test_a_fault_or_restart_in_mid_call_never_makes_a_second_study(
    sqlite_store, clock, platform, fault
):
    start(sqlite_store, recruitment=on_prolific())
    pending_faults = [fault]

    def strike_the_first_post(request):
        if request.method != "POST" or not pending_faults:
            return None
        pending_faults.clear()
        if fault == "slow":
            time.sleep(1)
            return None
        return fault

    platform.fault = strike_the_first_post
    for timeout_seconds in (0.5, 5, 5):
        with (
            Store(sqlite_store.url, clock=clock) as restarted,
            Prolific(timeout_seconds=timeout_seconds) as prolific,
        ):
            try:
                listing.create_draft(restarted.get_study("tiny"), prolific)
            except PlatformError:
                clock.pass_minutes(1.5)
        if fault == "slow":
            wait_until(lambda: platform.studies)
    assert listing.read_listing(sqlite_store.get_study("tiny"))["id"] == platform.study["id"]


@pytest.mark.parametrize(("status", "must_wait"), [(400, False), (500, True)])
def test_a_refused_draft_can_be_sent_again_at_once_but_a_lost_one_cannot(
    sqlite_store, platform, status, must_wait
):
    study = start(sqlite_store, recruitment=on_prolific())
    faults = {"POST": ("before", status)}
    platform.fault = lambda request: faults.pop(request.method, None)
    with Prolific() as prolific:
        with pytest.raises(PlatformError, match=str(status)):
            listing.create_draft(study, prolific)
        if must_wait:
            with pytest.raises(PlatformError, match="may still arrive"):
                listing.create_draft(study, prolific)
        else:
            assert listing.create_draft(study, prolific) == platform.study["id"]


def test_a_budget_below_one_place_publishes_nothing(sqlite_store, platform):
    with pytest.raises(StudyError, match="more than the budget"):
        launch(sqlite_store, budget=1)
    assert platform.study["status"] == "UNPUBLISHED"


def test_a_draft_with_a_changed_reward_is_not_published(sqlite_store, platform):
    study = start(sqlite_store, recruitment=on_prolific())
    with Prolific() as prolific:
        listing.create_draft(study, prolific)
        platform.study["reward"] = 900
        with pytest.raises(StudyError, match="900 cents, not 150"):
            listing.publish(study, prolific)
