from crowdclean import runner
from crowdclean.core.states import StudyState
from crowdclean.storage import Store
from tests.support.studies import arrive, send, start


def test_a_live_study_is_managed_by_name(run):
    with Store("crowdclean.db") as store:
        study = start(store)
        send(study, arrive(study, "=p1"))
        arrive(study)

    status = run("status")
    assert "running: 1 of 4 tasks done, 1 under way" in status
    assert "crowd: round 0 1/1, round 1 0/2, round 2 0/2" in status
    assert run("pause", "tiny") == "tiny is paused.\n"
    assert run("resume", "tiny") == "tiny is running.\n"
    assert "is free" in run("free", "tiny", "w0002")
    assert "is excluded" in run("exclude", "tiny", "=p1", "--reason", "a bot")
    assert run("retry", "tiny") == "Models queued again: 0.\n"
    run("close", "tiny")
    assert "closed: 0 of 4" in run("status", "tiny")


def test_closing_asks_first_at_a_terminal(run):
    with Store("crowdclean.db") as store:
        arrive(start(store))
    question = run("close", "tiny", typed="n\n")
    assert "Tasks done: 0 of 4.\nTasks under way, which can still be finished: 1." in question
    assert "running" in run("status")
    assert run("close", "tiny", "--yes", typed="") == "tiny is closed.\n"


def test_status_says_why_a_study_is_stuck(run):
    with Store("crowdclean.db") as store:
        study = start(store)
        runner.set_state(study, StudyState.PAUSED)
        assert f"  ! {runner.measure_progress(study).holdup}" in run("status")


def test_a_worker_who_declined_can_be_readmitted(run):
    with Store("crowdclean.db") as store:
        study = start(store)
        runner.answer_consent(study, runner.join(study, "p1").id, agreed=False)
    printed = run("readmit", "tiny", "p1").splitlines()
    assert printed[0] == "p1 is readmitted, at the stage “consent”."
    assert printed[-1].startswith("http://127.0.0.1:8000/")
    assert "no worker 'p2'" in run("readmit", "tiny", "p2")
