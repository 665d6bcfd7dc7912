import re

from crowdclean import open_results
from crowdclean.storage import Store
from crowdclean.web import create_app
from tests.support.studies import start
from tests.support.visitor import Visitor

QUIZ = [{"question": "Cross out what?", "options": ["Names", "Clues"], "answer": "Names"}]
CODES = {"done": "D", "declined": "N", "quiz_failed": "Q", "full": "F"}


def read_votes(store):
    return open_results("tiny", db=store.url).votes


def test_a_worker_goes_from_consent_to_a_code_and_their_votes_are_stored(store):
    start(store, quiz=QUIZ, survey=[{"question": "Comments?"}], crowd={"attention_checks": 1})
    worker = Visitor(create_app(store))
    worker.start()
    task = worker.post(**{"answer-0": "Names"})
    asked_option = re.search("choose “(.*?)”", task.text)[1]
    worker.post(veto=task.words[:2], **{"check-0": asked_option})
    assert worker.post(**{"answer-0": "Fun"}).code
    votes = read_votes(store)
    assert set(votes.query("vote == 'veto' and used")["feature"]) == set(task.words[:2])
    assert set(votes["feature"]) == set(task.words)
    assert open_results("tiny", db=store.url).workers["survey: Comments?"].tolist() == ["Fun"]


def test_every_outcome_has_its_own_exit_and_the_quiz_has_two_tries(sqlite_store):
    start(sqlite_store, {"branches": [1]}, quiz=QUIZ, recruitment={"codes": CODES})
    decliner, failer, worker, latecomer = (Visitor(create_app(sqlite_store)) for _ in range(4))
    decliner.get("/join/tiny")
    assert decliner.post(decline="yes").code == "N"
    first_try = failer.start()
    for _ in range(2):  # The same form twice is one try.
        assert "one more try" in failer.post(first_try, **{"answer-0": "Clues"}).text
    assert failer.post(**{"answer-0": "Clues"}).code == "Q"
    assert failer.post(first_try, **{"answer-0": "Names"}).code == "Q"
    worker.start()
    worker.post(**{"answer-0": "Names"})
    assert worker.post().code == "D"
    assert latecomer.get("/join/tiny").code == "F"


def test_the_back_button_and_a_second_tab_give_one_set_of_votes_and_the_same_finish(store):
    start(store)
    worker = Visitor(create_app(store))
    first_tab = worker.start()
    second_tab = worker.get("/join/tiny")
    code = worker.post(first_tab, veto=first_tab.words[:1]).code
    assert worker.post(first_tab, veto=first_tab.words).code == code
    assert worker.post(second_tab).code == code
    assert worker.get("/join/tiny").code == code
    assert read_votes(store).query("vote == 'veto'")["feature"].tolist() == first_tab.words[:1]


def test_ticks_survive_a_closed_tab_and_a_restarted_server(store, clock):
    start(store)
    before = Visitor(create_app(store))
    task = before.start()
    assert "Crossed out" in before.post(veto=task.words[1:3], save="yes").text
    with Store(store.url, clock=clock) as restarted:
        after = Visitor(create_app(restarted), cookies=before.client.cookies)
        page = after.get("/join/tiny")
        assert page.words == task.words
        assert page.ticked == set(task.words[1:3])
        assert after.post(task).code  # The old page's form is still good.


def test_the_waiting_page_refreshes_itself_into_a_task(store, clock):
    start(store, {"branches": [1]})
    leaver, waiter = (Visitor(create_app(store)) for _ in range(2))
    leaver.start()
    assert "Refresh" in waiter.start().headers
    clock.pass_minutes(10)
    assert waiter.get("/study/tiny").words


def test_forged_and_oversized_forms_are_refused_and_store_nothing(sqlite_store):
    start(sqlite_store)
    worker, stranger = (Visitor(create_app(sqlite_store)) for _ in range(2))
    task = worker.start()
    assert worker.post(task, csrf_token="wrong").status == 400
    assert stranger.post(task).status == 400
    assert stranger.get("/study/tiny").status == 403
    assert worker.post(task, veto=["unshown"]).status == 400
    assert worker.post(task, veto=["x" * 2_000_000]).status == 413
    unassigned_task = task.action.replace("task/1", "task/2")
    assert worker.client.post(unassigned_task, data=task.hidden).status_code == 404
    assert read_votes(sqlite_store).empty


def test_two_studies_share_a_server_and_a_browser(sqlite_store):
    for name in ("tiny", "other"):
        start(sqlite_store, name=name)
    worker = Visitor(create_app(sqlite_store))
    task = worker.start()
    assert worker.finish("/join/other").code != worker.post(task).code
    assert worker.get("/join/third").status == 404
