"""The students' pages and the dashboard's button, in a study whose people work together."""

import re

import pytest

from crowdclean import load_study, open_results, runner
from crowdclean.analysis.caveats import list_caveats
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SettingsError
from crowdclean.core.states import StudyState
from crowdclean.web import create_app
from tests.support.researcher import read, researcher
from tests.support.studies import (
    SHORTCUTS,
    arrive,
    describe_study,
    make_posts,
    send,
    start,
    train_all,
)
from tests.support.visitor import Visitor

TWO_ROUNDS = {"branches": [1, 1]}
SHOWING = {"together": True, "show_results": True, "round_minutes": 5}
SONA = {"platform": "sona", "return_urls": {"done": "https://sona.example/?code={id}"}}


def squeeze(page):
    return " ".join(page.text.split())


def reload(student):
    return squeeze(student.get("/study/tiny"))


def end_round(study, number):
    assert runner.move_on(study, number)
    train_all(study)


def list_under(heading, page):
    """Return the features that the results list under a heading."""
    items = page.html.split(f"<h3>{heading}</h3>")[1].split("</ul>")[0]
    return re.findall("<bdi>(.*?)</bdi>", items)


def test_a_student_sees_what_their_marks_did_and_nothing_of_the_held_out_documents(sqlite_store):
    ood = make_posts(30, 3, shortcuts_hold=False)
    ood["text"] += " zanzibar"
    study = start(sqlite_store, TWO_ROUNDS, crowd=SHOWING, data={"ood": ood})
    student = Visitor(create_app(sqlite_store))
    task = student.start()
    assert "Round 1 of 2 Time left 5:00" in squeeze(task)
    agreed, left_to_others, alone, *_ = task.words
    waiting = student.post(veto=[agreed, alone])
    for _ in range(2):
        send(study, arrive(study), [agreed, left_to_others])
    assert "Your answers are in" in waiting.text
    assert "Sent so far: 3 of 3." in reload(student)
    assert "%" not in student.page.text

    end_round(study, 1)
    text = reload(student)
    results = open_results("tiny", db=sqlite_store.url)
    before, after = results.curves.query("metric == 'accuracy' and split == 'ood'")["mean"]
    assert f"from elsewhere {before:.0%} → {after:.0%}" in text
    assert list_under("The group decided as you did", student.page) == [agreed]
    assert list_under("The group did not follow you", student.page) == [alone]
    assert list_under("The group also crossed out", student.page) == [left_to_others]
    leans_on = list_under("The computer now leans most on", student.page)
    assert agreed not in leans_on
    assert set(leans_on) & {*SHORTCUTS["astro"], *SHORTCUTS["sport"]}
    assert "zanzibar" not in student.page.html
    assert "not strictly held out" in " ".join(list_caveats(Snapshot(study)))

    # Reading the results counts as being here, and does not start the timer.
    status = runner.describe_round(study)
    assert (status.n_present, status.deadline) == (1, None)
    assert not student.get("/study/tiny?round=1").words
    assert student.get("/study/tiny?round=2").words
    assert "to see what the last round changed" in squeeze(student.post())
    end_round(study, 2)
    assert "What round 2 changed" in reload(student)
    assert student.page.code and "data-live" not in student.page.html

    latecomer = Visitor(create_app(sqlite_store)).start()
    assert "No round is left for you" in latecomer.text


def test_paid_workers_see_no_score_on_any_page(sqlite_store):
    study = start(sqlite_store, TWO_ROUNDS, crowd={"together": True}, recruitment={"reward": 2})
    worker = Visitor(create_app(sqlite_store))
    pages = [worker.start()]
    for number in (1, 2):
        pages.append(worker.get(f"/study/tiny?round={number}"))
        pages.append(worker.post(veto=worker.page.careful_vetoes))
        end_round(study, number)
        pages.append(worker.get("/study/tiny"))
    assert "Start round 2" in pages[3].text and pages[-1].code
    assert worker.get("/projector/tiny").status == 403
    on_screen = researcher(sqlite_store).get("/projector/tiny")
    assert "Round 2 of 2" in on_screen.text
    for page in [*pages, worker.page, on_screen]:
        assert "%" not in page.text and "leans most" not in page.text


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"recruitment": {"reward": 2}}, "never shown a score"),
        ({"recruitment": SONA}, "never shown a score"),
        ({"recruitment": {"platform": "prolific"}}, "never shown a score"),
        ({"recruitment": {"platform": "connect"}}, "never shown a score"),
        ({"crowd": {"show_results": True}}, "needs together = true"),
        ({"arm": {"control": "random-vetoes"}}, "random vetoes"),
    ],
)
def test_showing_results_is_refused_where_it_would_do_harm(sections, message):
    with pytest.raises(SettingsError, match=message):
        load_study(describe_study(**{"crowd": SHOWING} | sections))


def test_students_who_were_too_slow_or_away_are_told_the_truth(sqlite_store):
    study = start(sqlite_store, {"branches": [1, 1, 1]}, crowd=SHOWING)
    app = create_app(sqlite_store)
    halfway, late = Visitor(app), Visitor(app)
    word = halfway.start().words[0]
    halfway.post(veto=[word], save="yes")
    late.start()
    runner.move_on(study, 1)
    assert "Round 1 has ended No marks of yours count" in squeeze(late.post(veto=[word]))
    assert "The marks that were saved in time count. The computer is preparing" in reload(halfway)

    train_all(study)
    runner.set_state(study, StudyState.PAUSED)
    assert "Start round" not in reload(halfway)
    assert list_under("The group decided as you did", halfway.page) == [word]
    assert "decided as you did" not in reload(late)

    runner.set_state(study, StudyState.RUNNING)
    send(study, arrive(study))
    end_round(study, 2)
    text = reload(halfway)
    assert "Round 2 has ended What round 2 changed" in text and "Start round 3" in text
    assert "decided as you did" not in text


def test_the_dashboards_button_ends_only_the_round_that_it_names(sqlite_store):
    study = start(sqlite_store, TWO_ROUNDS, crowd=SHOWING)
    lecturer = researcher(sqlite_store)
    assert "Sent: 0 of the 0 here." in read(lecturer, "tiny/round")
    assert '<a class="button" href="/researcher/tiny/round/1/end">' in lecturer.page.html
    assert "There is no work to use" in read(lecturer, "tiny/round/1/end")

    send(study, arrive(study))
    arrive(study)
    text = read(lecturer, "tiny/history")
    assert "Sent: 1 of the 2 here." in text
    assert "serve again with --host 0.0.0.0" in text
    assert 'href="/projector/tiny"' in lecturer.page.html
    for state in (StudyState.CLOSED, StudyState.PAUSED, StudyState.RUNNING):
        runner.set_state(study, state)
        assert "End round 1" in read(lecturer, "tiny/round")

    student = Visitor(create_app(sqlite_store))
    student.start()
    address = "/researcher/tiny/round/1/end"
    token = student.page.hidden["csrf_token"]
    assert student.client.post(address, data={"csrf_token": token}).status_code == 403
    assert runner.describe_round(study).n_ended == 0

    for _ in range(2):
        lecturer.client.post(address, data=lecturer.page.hidden, follow_redirects=False)
        train_all(study)
        assert runner.describe_round(study).n_ended == 1
    assert "Round 1 is not open, so nothing was changed." in read(lecturer, "tiny/round")
