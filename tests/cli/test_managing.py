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
