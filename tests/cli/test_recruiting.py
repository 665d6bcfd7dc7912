from crowdclean.storage import Store
from tests.support.prolific import on_prolific
from tests.support.studies import arrive, send, start


def test_a_plain_link_comes_without_codes(run):
    with Store("crowdclean.db") as store:
        start(store)
    assert run("links", "tiny") == "http://127.0.0.1:8000/join/tiny\n"


def test_an_excluded_worker_is_still_owed_and_approving_needs_a_yes(run):
    with Store("crowdclean.db") as store:
        study = start(store)
        send(study, arrive(study, "=p1"))
    run("exclude", "tiny", "=p1")

    assert "w0001,'=p1," in run("owed", "tiny")
    assert run("approve", "tiny", stdin="n\n").startswith("FAILED")
    assert "Approved: 1" in run("approve", "tiny", "--yes")


def test_publishing_shows_the_cost_and_needs_a_yes(run, platform):
    with Store("crowdclean.db") as store:
        start(store, recruitment=on_prolific())
    assert "4 people cost 8.00 with fees" in run("draft", "tiny")
    assert run("publish", "tiny", stdin="\n").startswith("FAILED")
    assert platform.study["status"] == "UNPUBLISHED"
    run("publish", "tiny", stdin="y\n")
    assert platform.study["status"] == "ACTIVE"
