import pytest

from benchmarks.servers import find_free_port
from crowdclean import simulate
from crowdclean.storage import Store
from tests.support.prolific import on_prolific
from tests.support.recruiting import launch, take_part
from tests.support.studies import arrive, describe_study, send, start, write_study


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


def test_publishing_again_leaves_a_stopped_study_and_says_so(run, platform):
    with Store("crowdclean.db") as store:
        launch(store)
    platform.move("STOP")
    assert "nothing has changed" in run("publish", "tiny", "--yes")
    assert platform.study["status"] == "COMPLETED"


def test_approving_counts_those_whom_prolific_is_still_processing(run, any_platform):
    with Store("crowdclean.db") as store:
        take_part(launch(store), any_platform)
    assert run("approve", "tiny", "--yes") == "Approved: 1.\n"
    assert run("approve", "tiny", "--yes") == "Approved: 0.\n"


def test_owed_asks_prolific_and_says_when_it_cannot(run, platform, caplog):
    with Store("crowdclean.db") as store:
        platform.approve(take_part(launch(store), platform))
    platform.fault = lambda request: ("before", 503)
    assert run("owed", "tiny").endswith(",False\n")
    assert "may miss what you have paid" in caplog.text
    platform.fault = lambda request: None
    assert run("owed", "tiny").endswith(",APPROVED,True\n")


def test_no_link_is_printed_for_a_simulation(run):
    simulate(describe_study({"branches": [1]}), db="crowdclean.db", jobs=1)
    assert "takes no people" in run("links", "tiny")


@pytest.mark.parametrize(
    "url", ["example.org", "https://", "https://example.org/join/tiny", "https://example.org?a=1"]
)
def test_no_link_is_made_from_what_is_not_a_servers_address(run, url):
    with Store("crowdclean.db") as store:
        start(store)
    assert "with no path" in run("links", "tiny", "--url", url)


def test_a_public_url_with_a_path_is_not_served(run):
    study = write_study(recruitment={"public_url": "https://example.org/lab"})
    assert "with no path" in run("serve", study, "--no-train", "--port", find_free_port())


def test_links_says_when_they_open_on_this_machine_alone(run, caplog):
    with Store("crowdclean.db") as store:
        start(store)
    assert run("links", "tiny", "--url", "https://example.org/").startswith("https://example.org/j")
    assert caplog.text == ""
    run("links", "tiny")
    assert "Only this machine" in caplog.text
