import pytest

from crowdclean import open_results, runner
from crowdclean.web import create_app
from tests.support.researcher import read, researcher
from tests.support.studies import arrive, send, start, train_all
from tests.support.visitor import Page, Visitor


def confirm(boss, path, **fields):
    """Send the form of the page that the researcher is on to this address."""
    reply = boss.client.post(f"/researcher/tiny/{path}", data=boss.page.hidden | fields)
    boss.page = Page(reply)
    return " ".join(boss.page.text.split())


def do_task(study):
    send(study, arrive(study))
    train_all(study)


def count_used(study):
    return runner.measure_progress(study).n_accepted


@pytest.fixture
def study(sqlite_store):
    """A study with a single path, of which two rounds of three are done."""
    study = start(sqlite_store, {"branches": [1, 1, 1]})
    do_task(study)
    do_task(study)
    return study


@pytest.fixture
def boss(sqlite_store):
    return researcher(sqlite_store)


def test_excluding_shows_the_cost_first_keeps_the_history_and_can_be_undone(study, boss):
    scores = open_results("tiny", db=study.store.url).scores
    question = read(boss, "tiny/workers/w0001/exclude")
    assert "Tasks in use: 2 before, 0 after." in question
    assert "People needed again: 2." in question
    assert count_used(study) == 2

    page = confirm(boss, "workers/w0001/exclude", reason="<i>rushed</i>", regrow="on")
    assert "Excluded: <i>rushed</i>" in page
    assert "Task 1 not used: excluded" in page
    assert "Vetoed (" in page
    assert count_used(study) == 0

    assert "0 before, 2 after" in read(boss, "tiny/workers/w0001/restore")
    assert "Task 1 in use" in confirm(boss, "workers/w0001/restore")
    assert open_results("tiny", db=study.store.url).scores.equals(scores)
    history = read(boss, "tiny/history")
    assert "excluded w0001 <i>rushed</i> (with regrowing)" in history
    assert "restored w0001" in history


def test_going_on_without_the_work_needs_nobody(study, boss):
    read(boss, "tiny/workers/w0001/exclude")
    confirm(boss, "workers/w0001/exclude", reason="rushed", regrow="")
    assert runner.measure_progress(study).is_finished


def test_a_cost_that_has_grown_is_shown_again_with_the_reason_kept(study, boss):
    read(boss, "tiny/workers/w0001/exclude")
    do_task(study)

    page = confirm(boss, "workers/w0001/exclude", reason="rushed", regrow="on")

    assert boss.page.status == 409
    assert "Nothing was changed" in page
    assert "3 before, 0 after" in page
    assert 'value="rushed"' in boss.page.html
    assert count_used(study) == 3


def test_an_excluded_workers_failed_check_stays_on_their_page(sqlite_store, boss):
    study = start(sqlite_store, crowd={"attention_checks": 1})
    send(study, arrive(study), checks=["wrong"])
    read(boss, "tiny/workers/w0001/exclude")
    assert "Failed checks 1" in confirm(boss, "workers/w0001/exclude", reason="careless")


def test_closing_asks_first_and_pausing_does_not(study, boss):
    assert 'href="/researcher/tiny/state/closed"' in boss.get("/researcher/tiny/workers").html
    assert "Paused:" in confirm(boss, "state/paused")
    assert "Close tiny?" in read(boss, "tiny/state/closed")
    assert runner.measure_progress(study).state == "paused"
    assert "Closed:" in confirm(boss, "state/closed")
    assert "closed already" in read(boss, "tiny/state/closed")
    assert "no new task until you resume" in read(boss, "tiny/workers/w0001/readmit")


def test_a_slot_is_freed_from_its_workers_page(study, boss):
    arrive(study)
    assert "Free the slot" in read(boss, "tiny/workers/w0003")
    assert "Task 1 not sent: freed by the researcher" in confirm(boss, "workers/w0003/free")
    assert "holds no slot" in confirm(boss, "workers/w0003/free")


def test_someone_who_declined_is_readmitted(sqlite_store, boss):
    start(sqlite_store)
    worker = Visitor(create_app(sqlite_store))
    worker.get("/join/tiny")
    worker.post(decline="on")
    assert "Stage declined" in read(boss, "tiny/workers/w0001")

    assert "Readmit w0001?" in read(boss, "tiny/workers/w0001/readmit")
    page = confirm(boss, "workers/w0001/readmit")

    assert "Stage consent" in page
    assert "readmitted w0001" in page
    link = page.split("Send them this link: ")[1].split()[0]
    assert Visitor(create_app(sqlite_store)).start(link).words
    assert "1 joined" in read(boss, "tiny/workers")
