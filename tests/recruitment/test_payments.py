import pytest

from crowdclean import runner
from crowdclean.recruitment import payments
from crowdclean.web import create_app
from tests.support.recruiting import launch, take_part
from tests.support.studies import arrive, send, start
from tests.support.visitor import Visitor


def test_pay_is_owed_whether_or_not_the_work_is_usable(sqlite_store, clock):
    study = start(sqlite_store, {"branches": [1]}, crowd={"attention_checks": 1})
    send(study, arrive(study), checks=["wrong"])
    slow = arrive(study)
    clock.pass_minutes(11)
    runner.answer_consent(study, runner.join(study).id, agreed=False)
    send(study, arrive(study))
    send(study, slow)
    runner.join(study)
    owed = [(debt.why, debt.usable, debt.approved) for debt in payments.list_debts(study)]
    assert owed == [
        ("did the task", False, False),
        ("sent late", False, False),
        ("did the task", True, False),
        ("found no slot", False, False),
    ]
    assert payments.approve(study) == []
    assert all(debt.approved for debt in payments.list_debts(study))


def test_someone_who_is_still_at_work_on_prolific_stays_owed(sqlite_store, platform):
    study = launch(sqlite_store)
    key, link = platform.admit()
    Visitor(create_app(sqlite_store)).finish(link)
    assert [debt.platform_status for debt in payments.approve(study)] == ["ACTIVE"]
    platform.end_submission(key)
    assert payments.approve(study) == []


def test_people_just_approved_are_not_owed_or_approved_again(sqlite_store, any_platform):
    study = launch(sqlite_store)
    take_part(study, any_platform)
    take_part(study, any_platform)
    for _ in range(2):
        assert payments.approve(study) == []
        assert [debt.approved for debt in payments.list_debts(study)] == [True, True]
    assert sum(body == {"action": "APPROVE"} for _, _, body in any_platform.calls) == 2


def test_an_approval_whose_reply_is_lost_pays_once(sqlite_store, any_platform):
    study = launch(sqlite_store)
    take_part(study, any_platform)
    faults = {"POST": ("after", 504)}
    any_platform.fault = lambda request: faults.pop(request.method, None)
    assert payments.approve(study) == []
    assert len(any_platform.paid) == 1


def test_one_refusal_does_not_keep_the_others_from_their_pay(sqlite_store, platform):
    study = launch(sqlite_store)
    fickle = take_part(study, platform)
    take_part(study, platform)

    def return_at_the_last_moment(request):
        if request.method == "POST":
            platform.end_submission(fickle, "RETURNED")

    platform.fault = return_at_the_last_moment
    assert [debt.platform_status for debt in payments.approve(study)] == ["RETURNED"]
    assert len(platform.paid) == 1


@pytest.mark.parametrize("status", ["PROCESSING", "PARTIALLY APPROVED", "APPROVED"])
def test_someone_who_was_reviewed_on_prolifics_pages_is_not_owed(sqlite_store, platform, status):
    study = launch(sqlite_store)
    take_part(study, platform, status)
    assert payments.approve(study) == []
    assert [debt.approved for debt in payments.list_debts(study)] == [True]
    assert platform.paid == []


def test_bonuses_settle_a_debt_once_they_make_up_the_reward(sqlite_store, platform):
    study = launch(sqlite_store)
    bonuses = platform.submissions[take_part(study, platform, "TIMED-OUT")]["bonus_payments"]
    bonuses.append(100)
    assert len(payments.approve(study)) == 1
    bonuses.append(50)
    assert payments.approve(study) == []
