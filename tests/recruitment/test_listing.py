import time

import pytest

from benchmarks.servers import wait_until
from crowdclean.core.errors import PlatformError, StudyError
from crowdclean.recruitment import listing
from crowdclean.recruitment.listing_record import read_listing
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
    assert read_listing(sqlite_store.get_study("tiny"))["id"] == platform.study["id"]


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


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"reward": 900}, "900 cents, not 150"),
        ({"external_study_url": "https://example.org"}, "Set it to https://study.example.org/join"),
        (
            {"external_study_url": "https://study.example.org/join/tiny?PROLIFIC_PID=x"},
            "Set it to .*SESSION_ID",
        ),
        ({"submissions_config": {"max_submissions_per_participant": -1}}, "more than once"),
    ],
)
def test_a_draft_that_no_longer_agrees_is_not_published(sqlite_store, platform, change, message):
    study = start(sqlite_store, recruitment=on_prolific())
    with Prolific() as prolific:
        listing.create_draft(study, prolific)
        platform.study.update(change)
        with pytest.raises(StudyError, match=message):
            listing.publish(study, prolific)
    assert platform.study["status"] == "UNPUBLISHED"


def test_the_description_keeps_its_lines_and_its_text(sqlite_store, platform):
    consent = "It's <b>short</b>.\r\n\r\n\r\nWho: R & D\nTime: {minutes} minutes\n"
    study = start(sqlite_store, recruitment=on_prolific(), wording={"consent": consent})
    with Prolific() as prolific:
        listing.create_draft(study, prolific)
    assert platform.study["description"] == (
        "<p>It's &lt;b&gt;short&lt;/b&gt;.</p><p>Who: R &amp; D</p><p>Time: 6 minutes</p>"
    )
