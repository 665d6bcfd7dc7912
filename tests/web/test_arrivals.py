"""Who a page belongs to: shared browsers, second browsers, link previews and coming back."""

import re
from pathlib import Path

import httpx
import pytest

from crowdclean import open_results, runner
from crowdclean.core.states import StudyState
from crowdclean.recruitment.links import list_tickets, make_return_link
from crowdclean.recruitment.payments import list_debts
from crowdclean.web import create_app
from tests.support.studies import start
from tests.support.visitor import Visitor

ARM = {"branches": [3], "explainer": "contributions"}
ONE_SLOT = ARM | {"branches": [1]}
SONA = {"platform": "sona", "return_urls": {"done": "https://example.org/credit?code={id}"}}
SONA_LINK = "/join/tiny?survey_code=77"
QUIZ = [{"question": "Cross out what?", "options": ["Names", "Clues"], "answer": "Names"}]


@pytest.fixture
def app(sqlite_store):
    return create_app(sqlite_store)


def start_class(store, n_pupils=2, **sections):
    """Return a study with personal links, and those links."""
    Path("class.txt").write_text("\n".join(f"pupil {number}" for number in range(n_pupils)))
    study = start(store, ARM, recruitment={"participants": "class.txt"}, **sections)
    return study, [f"/join/tiny?ticket={ticket}" for ticket in list_tickets(study)]


def list_workers(study):
    with study.read() as transaction:
        return transaction.workers.find()


def test_every_form_of_an_old_tab_stays_its_own_workers(sqlite_store, app):
    study, links = start_class(sqlite_store, quiz=QUIZ, survey=[{"question": "Comments?"}])
    computer = Visitor(app)
    page = computer.get(links[0])
    for fields in ({}, {}, {"answer-0": "Names"}, {}, {"answer-0": "Fun"}):
        computer.get(links[1])
        page = computer.post(page, **fields)

    first, second = list_workers(study)
    assert (first.survey, second.stage) == ({"Comments?": "Fun"}, "consent")
    assert [(debt.participant, debt.code) for debt in list_debts(study)] == [("pupil 0", page.code)]
    assert computer.get("/study/tiny").action.endswith("/consent")


def test_naming_a_worker_opens_nothing_without_their_pass(sqlite_store, app):
    start(sqlite_store, ARM)
    owner, other = Visitor(app), Visitor(app)
    owner.start()
    task = other.start()
    assert other.get("/study/tiny?worker=1").status == 403
    assert other.post(task, csrf_token="1" + task.hidden["csrf_token"][1:]).status == 403


def test_an_address_that_was_passed_on_leads_to_the_study(sqlite_store, app):
    start(sqlite_store, ARM)
    Visitor(app).start()
    assert 'href="/join/tiny"' in Visitor(app).get("/study/tiny?worker=1").html


def test_a_second_student_with_the_same_link_starts_as_someone_else(sqlite_store, app):
    study = start(sqlite_store, ARM)
    computer = Visitor(app)
    first_code = computer.finish().code
    assert "Not you? Start as someone else" in computer.get("/join/tiny").text
    computer.get("/study/tiny/people")
    computer.post()
    second_code = computer.finish().code
    assert [debt.code for debt in list_debts(study)] == [first_code, second_code]
    assert computer.get("/study/tiny?worker=1").code == first_code != second_code


def test_a_form_that_names_no_worker_is_the_browsers_first_workers(sqlite_store, app):
    study, links = start_class(sqlite_store)
    computer = Visitor(app)
    task = computer.start(links[0])
    computer.start(links[1])
    computer.post(task, csrf_token=task.hidden["csrf_token"].split(":")[1])
    assert [debt.participant for debt in list_debts(study)] == ["pupil 0"]


def test_the_cookie_of_a_much_used_computer_stays_small(sqlite_store, app):
    _, links = start_class(sqlite_store, n_pupils=70)
    computer = Visitor(app)
    assert {computer.get(link).status for link in links} == {200}
    assert max(map(len, computer.client.cookies.values())) < 3000


def test_a_student_with_no_marks_yet_moves_to_a_laptop_by_agreeing_there(sqlite_store, app):
    study = start(sqlite_store, ARM, recruitment=SONA)
    phone, laptop = Visitor(app), Visitor(app)
    task = phone.start(SONA_LINK)
    assert "You began in another browser" in laptop.get(SONA_LINK).text
    assert phone.get("/study/tiny").words  # Looking took nothing over.
    assert laptop.post().words == task.words
    assert "credit?code=77" in laptop.post(veto=task.words[:1]).html

    refusal = phone.post(task)
    assert (refusal.status, "saved" in refusal.text) == (409, False)
    assert len(list_workers(study)) == 1


def test_work_sent_from_the_first_browser_is_not_lost_to_an_idle_second(sqlite_store, app):
    start(sqlite_store, ARM, recruitment=SONA)
    phone = Visitor(app)
    task = phone.start(SONA_LINK)
    Visitor(app).start(SONA_LINK)
    assert phone.post(task, veto=task.words[:1]).code
    assert "veto" in set(open_results("tiny", db=sqlite_store.url).votes["vote"])


def test_work_opens_in_another_browser_only_with_the_key_from_the_first(sqlite_store, app):
    start(sqlite_store, ARM, recruitment=SONA)
    phone, laptop = Visitor(app), Visitor(app)
    task = phone.start(SONA_LINK)
    phone.post(veto=task.words[:1], save="yes")
    assert laptop.get(SONA_LINK).status == 409
    key = re.search(r"\d-[0-9A-F]{10}", phone.get(SONA_LINK).text)[0]
    for wrong in ("1-0000000000", "2" + key[1:], "é", "9" * 30 + key):
        assert "That key is not right" in laptop.get(f"/join/tiny?return_code={wrong}").text
    assert laptop.get(f"/join/tiny?return_code= {key.lower()}").ticked == set(task.words[:1])
    assert phone.post(task).code


def test_readmitting_opens_a_finished_students_credit_to_one_browser_for_a_while(
    sqlite_store, app, clock
):
    study = start(sqlite_store, ARM, recruitment=SONA)
    Visitor(app).finish(SONA_LINK)
    runner.readmit_worker(study, "77")
    clock.pass_minutes(4 * 24 * 60)
    assert Visitor(app).get(SONA_LINK).status == 409
    runner.readmit_worker(study, "77")
    assert "credit?code=77" in Visitor(app).start(SONA_LINK).html
    assert Visitor(app).get(SONA_LINK).status == 409


def test_readmitting_gives_a_link_and_new_tries_at_the_quiz(sqlite_store, app):
    study = start(sqlite_store, ARM, quiz=QUIZ)
    worker = Visitor(app)
    worker.start()
    worker.post(**{"answer-0": "Clues"})
    assert worker.post(**{"answer-0": "Clues"}).code
    elsewhere = Visitor(app)
    elsewhere.start(make_return_link(study, runner.readmit_worker(study, "w0001"), ""))
    assert elsewhere.post(**{"answer-0": "Names"}).words


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize("state", [StudyState.RUNNING, StudyState.CLOSED])
def test_a_link_preview_joins_nobody_and_takes_nobodys_place(sqlite_store, app, method, state):
    study = start(sqlite_store, ARM, recruitment=SONA)
    student = Visitor(app)
    student.get(SONA_LINK)
    runner.set_state(study, state)
    for link in (SONA_LINK, "/join/tiny?survey_code=78"):
        for _ in range(3):  # It follows redirects, but keeps no cookie.
            reply = httpx.Client(transport=httpx.WSGITransport(app)).request(
                method, f"http://localhost{link}"
            )
            link = reply.headers.get("Location", link)
    assert (runner.measure_progress(study).n_workers, list_debts(study)) == (1, [])
    assert student.post().action.endswith("/instructions")


def test_a_head_request_with_a_cookie_takes_no_slot(sqlite_store, app):
    study = start(sqlite_store, ARM)
    worker = Visitor(app)
    worker.get("/join/tiny")
    page = worker.post()
    worker.client.post(page.action, data=page.hidden, follow_redirects=False)
    worker.client.head("/study/tiny")
    assert runner.measure_progress(study).n_leased == 0


def test_declining_is_undone_from_the_last_page_or_by_going_back(sqlite_store, app):
    start(sqlite_store, ARM)
    worker = Visitor(app)
    worker.get("/join/tiny")
    assert "I have changed my mind" in worker.post(decline="yes").text
    consent = worker.post()
    assert worker.post(decline="yes").code
    assert worker.post(consent).action.endswith("/instructions")


def test_a_student_who_leaves_the_queue_gets_credit_and_can_try_again(sqlite_store, app):
    study = start(sqlite_store, ONE_SLOT, recruitment=SONA)
    Visitor(app).start("/join/tiny?survey_code=1")
    student = Visitor(app)
    assert "number 1 in the queue" in student.start(SONA_LINK).text
    student.get("/study/tiny/leave")
    runner.free_slot(study, "1")
    last_page = student.post()
    assert "credit?code=77" in last_page.html
    assert "all places are taken" not in last_page.text
    assert student.post().words


def test_the_last_page_says_that_a_study_is_closed_and_not_that_it_is_full(sqlite_store, app):
    runner.set_state(start(sqlite_store, ARM), StudyState.CLOSED)
    page = Visitor(app).get("/join/tiny")
    assert "the study is closed" in page.text
    assert "Try again" not in page.text


def test_the_last_pages_do_not_call_unsent_work_saved(sqlite_store, app):
    study = start(sqlite_store, ARM, crowd={"tasks": 2}, survey=[{"question": "Comments?"}])
    worker = Visitor(app)
    assert worker.finish().words
    runner.stop_working(study, 1)
    survey = worker.get("/study/tiny")
    assert "Your code is on the next page" in survey.text
    for page in (survey, worker.post()):
        assert "The last one was not sent" in page.text
        assert not re.search("Your (work is|answers are) saved", page.text)
    assert "Give it to whoever invited you" in page.text
    assert "had been sent already" in worker.post(survey, **{"answer-0": "More"}).text


def test_a_researchers_own_waiting_text_is_still_shown(sqlite_store, app):
    start(sqlite_store, ONE_SLOT, wording={"wait": "Encore {minutes} minutes."})
    Visitor(app).start()
    assert "Encore 12 minutes." in Visitor(app).start().text
