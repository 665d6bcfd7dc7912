import logging
import random
import sqlite3
import time
from pathlib import Path

import pytest

from crowdclean import load_study, open_results, runner
from crowdclean.core.errors import PlatformError, StudyError
from crowdclean.core.states import StudyState
from crowdclean.recruitment import listing, payments
from crowdclean.recruitment.links import list_tickets, make_join_link
from crowdclean.recruitment.prolific import Prolific
from crowdclean.recruitment.sync import sync_places
from crowdclean.runner.start import start_study
from crowdclean.storage import Store
from crowdclean.web import create_app
from tests.support.prolific import FEE, TOKEN, on_prolific
from tests.support.servers import wait_until
from tests.support.studies import arrive, describe_study, send, start, train_all
from tests.support.visitor import Visitor

SONA = "https://school.example.org/webstudy_credit.aspx?experiment_id=1&credit_token=abc&survey_code={id}"


def launch(store, arm=None, budget=100):
    study = start(store, arm, recruitment=on_prolific(budget))
    with Prolific() as prolific:
        listing.publish(study, prolific)
    sync_places(study)
    return study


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


@pytest.mark.parametrize(
    ("recruitment", "query", "way_back"),
    [
        (
            {"platform": "prolific", "codes": {"done": "C1"}},
            "PROLIFIC_PID=p1&SESSION_ID=x",
            "https://app.prolific.com/submissions/complete?cc=C1",
        ),
        (
            {"platform": "sona", "return_urls": {"done": SONA}},
            "survey_code=4%262",
            SONA.replace("{id}", "4%262").replace("&", "&amp;"),
        ),
        (
            {"platform": "connect", "return_urls": {"done": "https://example.org/done"}},
            "participantId=p1",
            "https://example.org/done",
        ),
        (
            {"id_parameter": "who", "return_urls": {"done": "https://example.org/{id}"}},
            "who=p1",
            "https://example.org/p1",
        ),
    ],
)
def test_each_preset_takes_its_id_and_leads_back(sqlite_store, recruitment, query, way_back):
    start(sqlite_store, recruitment=recruitment)
    assert (
        f'href="{way_back}"' in Visitor(create_app(sqlite_store)).finish(f"/join/tiny?{query}").html
    )


def test_knowing_an_id_does_not_open_someones_work(sqlite_store):
    start(sqlite_store, recruitment={"platform": "prolific"})
    early, owner, stranger, second_device = (Visitor(create_app(sqlite_store)) for _ in range(4))
    early.get("/join/tiny?PROLIFIC_PID=p1")  # A link scanner, or someone who claims the id first.
    task = owner.start("/join/tiny?PROLIFIC_PID=p1&SESSION_ID=secret")
    assert early.get("/study/tiny").status == 403
    assert [
        stranger.get(f"/join/tiny?PROLIFIC_PID=p1{more}").status
        for more in ("", "&SESSION_ID=guess")
    ] == [
        409,
        409,
    ]
    assert (
        second_device.get("/join/tiny?PROLIFIC_PID=p1&SESSION_ID=secret").words == task.words != []
    )


def test_personal_links_admit_the_listed_and_nobody_else(sqlite_store):
    Path("class.txt").write_text("pupil 1\npupil 2\n")
    study = start(sqlite_store, recruitment={"participants": "class.txt"})
    app = create_app(sqlite_store)
    shared_computer = Visitor(app)
    codes = [
        shared_computer.finish(f"{make_join_link(study, '')}?ticket={ticket}").code
        for ticket in list_tickets(study)
    ]
    assert [(debt.participant, debt.code) for debt in payments.list_debts(study)] == list(
        zip(["pupil 1", "pupil 2"], codes, strict=True)
    )
    assert len(set(codes)) == 2
    assert [Visitor(app).get(f"/join/tiny{query}").status for query in ("", "?ticket=pupil 1")] == [
        403,
        403,
    ]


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


def test_a_draft_spends_nothing_until_it_is_published(sqlite_store, platform):
    study = start(sqlite_store, recruitment=on_prolific())
    with Prolific() as prolific:
        assert listing.quote(study, prolific).cost == pytest.approx(4 * 1.5 * FEE)
        listing.create_draft(study, prolific)
    sync_places(study)
    assert (platform.study["status"], platform.study["reward"], platform.admit()) == (
        "UNPUBLISHED",
        150,
        None,
    )


@pytest.mark.parametrize(
    "fault", [("before", 429), ("before", 500), ("after", 502), ("during", "slow")]
)
def test_a_fault_or_restart_in_mid_call_never_makes_a_second_study(
    sqlite_store, clock, platform, fault
):
    start(sqlite_store, recruitment=on_prolific())
    faults = [fault]

    def strike(request):
        due = faults.pop() if request.method == "POST" and faults else None
        return time.sleep(1) if due and due[1] == "slow" else due

    platform.fault = strike
    for _ in range(3):
        with (
            Store(sqlite_store.url, clock=clock) as restarted,
            Prolific(timeout_seconds=0.5 if faults else 5) as prolific,
        ):
            try:
                listing.create_draft(restarted.get_study("tiny"), prolific)
            except PlatformError:
                clock.pass_minutes(1.5)
        wait_until(lambda: fault[1] != "slow" or platform.studies)
    assert listing.read_listing(sqlite_store.get_study("tiny"))["id"] == platform.study["id"]


def test_an_arrival_is_checked_against_its_submission(sqlite_store, platform):
    study, app = launch(sqlite_store), create_app(sqlite_store)
    key, link = platform.admit()
    person = platform.submissions[key]["participant"]
    for forged in (
        link.replace(person, "other"),
        link.replace(key, "abc"),
        link.replace(key, "../studies"),
        link.replace(platform.study["id"], "x"),
    ):
        assert Visitor(app).get(forged).status == 403
    assert runner.measure_progress(study).n_workers == 0
    assert Visitor(app).start(link).words


def test_when_prolific_is_down_workers_finish_and_the_researcher_is_told(
    sqlite_store, platform, caplog
):
    study, app = launch(sqlite_store), create_app(sqlite_store)
    worker = Visitor(app)
    (_, link) = platform.admit()
    (_, next_link) = platform.admit()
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


def test_the_token_reaches_no_database_log_or_export(sqlite_store, platform, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    study = launch(sqlite_store)
    monkeypatch.setenv(
        "PROLIFIC_TOKEN", TOKEN + "-revoked"
    )  # The stand-in repeats a wrong token in its reply.
    sync_places(study)
    exported = [
        path.read_text(encoding="utf-8")
        for path in open_results("tiny", db=sqlite_store.url).export("out").iterdir()
    ]
    assert "401" in runner.measure_progress(study).platform_notice
    assert TOKEN not in "".join([caplog.text, *sqlite3.connect("test.db").iterdump(), *exported])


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
        Visitor(app).finish(arrival[1])
        platform.end_submission(arrival[0])
        sync_places(study)
    assert platform.study["total_available_places"] == 3
    assert "budget is used up" in runner.measure_progress(study).platform_notice
    sync_places(
        start_study(
            sqlite_store,
            load_study(describe_study({"branches": [10]}, recruitment=on_prolific(100))),
        )
    )
    assert platform.study["total_available_places"] == 10


def test_a_budget_below_one_place_publishes_nothing(sqlite_store, platform):
    with pytest.raises(StudyError, match="more than the budget"):
        launch(sqlite_store, budget=1)
    assert platform.study["status"] == "UNPUBLISHED"


def test_our_pause_is_lifted_but_the_researchers_own_is_not(sqlite_store, platform):
    study, statuses = launch(sqlite_store), []
    for state in (StudyState.PAUSED, StudyState.RUNNING):
        runner.set_state(study, state)
        sync_places(study)
        statuses.append(platform.study["status"])
    platform.study["status"] = "PAUSED"
    sync_places(study)
    assert [*statuses, platform.study["status"]] == ["PAUSED", "ACTIVE", "PAUSED"]


def test_the_papers_tree_runs_to_the_end_through_bursts_returns_and_faults(
    sqlite_store, clock, platform
):
    budget, rng, faults = 660, random.Random(0), random.Random(1)
    study = launch(
        sqlite_store, {"branches": [10, 5, 5], "documents": 1, "words": 2, "pool": 5}, budget
    )
    app, under_way = create_app(sqlite_store), {}
    platform.fault = lambda request: faults.choice(
        [None] * 17 + [("before", 429), ("before", 500), ("after", 504)]
    )
    for _ in range(300):
        under_way |= {
            key: (Visitor(app), link) for key, link in iter(platform.admit, None)
        }  # Every place, at once.
        for key, (worker, link) in list(under_way.items()):
            page, luck = worker.start(link), rng.random()
            if page.code or (page.words and luck < 0.6):
                assert page.code or worker.post(veto=page.careful_vetoes[:1]).code
                platform.end_submission(key)
            elif page.words and luck < 0.7:
                platform.end_submission(key, rng.choice(["RETURNED", "TIMED-OUT"]))
            else:
                continue
            del under_way[key]
        train_all(study)
        clock.pass_minutes(0.25)
        sync_places(study)
        assert platform.committed_cents <= 100 * budget
        if runner.measure_progress(study).is_finished and not under_way:
            break
    progress = runner.measure_progress(study)
    assert (progress.is_finished, progress.n_accepted, platform.admit()) == (True, 310, None)
    assert platform.count("RETURNED", "TIMED-OUT") > 20
    assert platform.study["total_available_places"] == 310
    assert payments.approve(study) == []
    assert platform.count("APPROVED") == 310
    assert {
        body["action"] for _, path, body in platform.calls if "submissions" in path and body
    } == {"APPROVE"}
