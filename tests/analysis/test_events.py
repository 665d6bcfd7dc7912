import pandas as pd

from crowdclean import runner
from crowdclean.analysis.events import tabulate_events
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import StudyState
from crowdclean.report.results import Results
from crowdclean.runner.together.ending import reset_timer
from crowdclean.storage import EventKind
from tests.support.hand_built import OOD_LABELS, HandBuilt, list_rows
from tests.support.studies import arrive, start


def test_what_the_researcher_did_is_exported_without_a_participants_id(sqlite_store):
    built = HandBuilt(sqlite_store)
    built.train("crowd/0", OOD_LABELS)
    built.veto("crowd/1", ["alpha"], worker=built.admit("Ann Lee"))
    built.lease("crowd/2", built.admit("Ann Lee-Smith"))
    study = built.study
    for state in ("paused", "paused", "running"):
        runner.set_state(study, StudyState(state))
    runner.free_slot(study, "Ann Lee-Smith")
    runner.exclude_worker(study, "Ann Lee", reason="Ann Lee is Ann Lee-Smith.", regrow=False)
    runner.restore_worker(study, "w0001")
    runner.set_state(study, StudyState.CLOSED)

    folder = Results(Snapshot(study)).export("out", free_text=True)
    events = pd.read_csv(folder / "events.csv")
    assert list_rows(events, "event", "worker", "details") == [
        ("changed the state", None, "paused"),
        ("changed the state", None, "running"),
        ("freed", "w0002", None),
        ("excluded", "w0001", "w0001 is w0002. (without regrowing)"),
        ("restored", "w0001", None),
        ("changed the state", None, "closed"),
    ]
    assert set(Results(Snapshot(study)).events["time"]) == {"1970-01-12T13:47:40+00:00"}
    assert not any("Ann" in path.read_text(encoding="utf-8") for path in folder.iterdir())


def test_a_changed_setting_shows_its_values_unless_they_may_be_secret(sqlite_store):
    study = HandBuilt(sqlite_store).study
    changes = [
        ("crowd.wait_minutes", 5, 20),
        ("recruitment.budget", None, 80.5),
        ("recruitment.return_urls.done", None, "https://sona.example/?credit_token=abc"),
        ("recruitment.participants", ["Ann"], ["Ann", "Bob"]),
    ]
    with study.write() as transaction:
        for key, old, new in changes:
            transaction.record(EventKind.CHANGED_SETTING, key=key, old=old, new=new)
    assert tabulate_events(Snapshot(study))["details"].tolist() == [
        "crowd.wait_minutes: from 5 to 20",
        "recruitment.budget: from null to 80.5",
        "recruitment.return_urls.done",
        "recruitment.participants",
    ]


def test_a_class_records_a_restart_and_an_exclusion_in_its_own_terms(sqlite_store):
    study = start(sqlite_store, crowd={"together": True, "round_minutes": 5})
    arrive(study)
    reset_timer(study)
    runner.exclude_worker(study, "w0001", reason="prank")
    assert tabulate_events(Snapshot(study))["details"].tolist() == [
        "round 1",
        "round 1 got its whole time again, because the server restarted",
        "prank",
    ]
