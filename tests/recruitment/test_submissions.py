"""Child studies, and people who come again with a new submission."""

import pytest

from crowdclean import runner
from crowdclean.recruitment import payments
from crowdclean.recruitment.sync import sync_places
from crowdclean.web import create_app
from tests.support.recruiting import launch, sync_and_read_notice, take_part
from tests.support.studies import train_all
from tests.support.visitor import Visitor


def test_people_of_child_studies_are_admitted_counted_and_paid(sqlite_store, any_platform):
    study = launch(sqlite_store)
    app = create_app(sqlite_store)
    for child in ("women", "men"):
        key, link = any_platform.admit(child=child)
        assert Visitor(app).finish(link).code
        any_platform.end_submission(key)
    train_all(study)
    assert sync_and_read_notice(study) == ""
    assert any_platform.n_open == 2
    assert payments.approve(study) == []
    assert len(any_platform.paid) == 2


def test_a_child_of_another_study_admits_nobody(sqlite_store, platform):
    launch(sqlite_store)
    key, link = platform.admit(child="women")
    platform.submissions[key]["parent_study_id"] = "another"
    assert Visitor(create_app(sqlite_store)).get(link).status == 403


def test_an_unknown_session_is_refused_and_not_told_to_try_again(sqlite_store, any_platform):
    launch(sqlite_store)
    key, link = any_platform.admit()
    assert Visitor(create_app(sqlite_store)).get(link.replace(key, "abc")).status == 403


@pytest.mark.parametrize("has_new_browser", [True, False])
@pytest.mark.parametrize("status", ["RETURNED", "TIMED-OUT"])
def test_someone_who_comes_again_goes_on_and_is_paid(
    sqlite_store, platform, status, has_new_browser
):
    study = launch(sqlite_store, {"branches": [1]})
    app = create_app(sqlite_store)
    browser = Visitor(app)
    first, link = platform.admit()
    browser.start(link)
    platform.end_submission(first, status)
    sync_places(study)

    person = platform.submissions[first]["participant"]
    second, link = platform.admit(person)
    if has_new_browser:
        browser = Visitor(app)
    assert browser.start(link).words
    sync_places(study)
    assert browser.finish(link).code
    platform.end_submission(second)
    assert payments.approve(study) == []
    assert platform.paid == [person]
    assert runner.measure_progress(study).n_accepted == 1


def test_someone_with_two_finished_submissions_is_paid_once(sqlite_store, any_platform):
    study = launch(sqlite_store)
    person = any_platform.submissions[take_part(study, any_platform)]["participant"]
    second, _ = any_platform.admit(person)
    any_platform.end_submission(second)
    for _ in range(2):
        assert payments.approve(study) == []
        any_platform.settle()
    assert any_platform.paid == [person]
