from pathlib import Path

import pytest

from crowdclean import runner
from crowdclean.recruitment import payments
from crowdclean.recruitment.links import list_tickets, make_join_link
from crowdclean.web import create_app
from tests.support.recruiting import launch
from tests.support.studies import start
from tests.support.visitor import Visitor


@pytest.mark.parametrize(
    "query",
    [
        "",
        "?PROLIFIC_PID=p1",
        "?PROLIFIC_PID=p1&STUDY_ID=other",
        "?STUDY_ID=s1",
        "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}&STUDY_ID=s1",
    ],
)
def test_a_link_with_another_studys_id_or_none_takes_no_slot(store, query):
    study = start(store, recruitment={"platform": "prolific", "study_id": "s1"})
    assert Visitor(create_app(store)).start(f"/join/tiny{query}").status == 403
    assert runner.measure_progress(study).n_workers == 0


def test_knowing_an_id_does_not_open_someones_work(sqlite_store):
    start(sqlite_store, recruitment={"platform": "prolific"})
    early, owner, stranger, second_device = (Visitor(create_app(sqlite_store)) for _ in range(4))
    link = "/join/tiny?PROLIFIC_PID=p1"
    early.get(link)  # A link scanner, or someone who claims the id first.
    task = owner.start(f"{link}&SESSION_ID=secret")

    assert task.words
    assert early.get("/study/tiny").status == 403
    assert stranger.get(link).status == 409
    assert stranger.get(f"{link}&SESSION_ID=guess").status == 409
    assert second_device.get(f"{link}&SESSION_ID=secret").words == task.words


def test_personal_links_admit_the_listed_and_nobody_else(sqlite_store):
    Path("class.txt").write_text("pupil 1\npupil 2\n")
    study = start(sqlite_store, recruitment={"participants": "class.txt"})
    app = create_app(sqlite_store)
    shared_computer = Visitor(app)
    link = make_join_link(study, "")
    codes = [
        shared_computer.finish(f"{link}?ticket={ticket}").code for ticket in list_tickets(study)
    ]

    debts = payments.list_debts(study)
    assert [debt.participant for debt in debts] == ["pupil 1", "pupil 2"]
    assert [debt.code for debt in debts] == codes
    assert len(set(codes)) == 2
    assert Visitor(app).get(link).status == 403
    assert Visitor(app).get(f"{link}?ticket=pupil 1").status == 403


def test_an_arrival_is_checked_against_its_submission(sqlite_store, platform):
    study = launch(sqlite_store)
    app = create_app(sqlite_store)
    key, link = platform.admit()
    person = platform.submissions[key]["participant"]
    for forged in (
        link.replace(person, "other"),
        link.replace(key, "abc"),
        link.replace(key, "../studies"),
    ):
        assert Visitor(app).get(forged).status == 403
    assert runner.measure_progress(study).n_workers == 0
    assert Visitor(app).start(link).words


def test_a_submission_that_has_ended_admits_nobody(sqlite_store, platform):
    launch(sqlite_store)
    key, link = platform.admit()
    platform.end_submission(key, "RETURNED")
    assert Visitor(create_app(sqlite_store)).get(link).status == 403
