from crowdclean import runner
from crowdclean.recruitment import payments
from crowdclean.web import create_app
from tests.support.recruiting import launch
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
