"""The questions before and after the task, for a worker without JavaScript."""

import pytest

import crowdclean
from crowdclean import runner
from crowdclean.core.errors import SettingsError
from crowdclean.core.states import StudyState
from crowdclean.web import create_app
from tests.support.studies import describe_study, start
from tests.support.visitor import Visitor

TRUST = {"question": "Do you trust it?", "scale": 5, "ends": ["No", "Fully"], "required": True}
SURVEY = [
    TRUST | {"name": "trust before", "when": "before"},
    {"question": "Your job?", "when": "before"},
    TRUST | {"name": "trust after"},
    {"question": "Why?", "required": True},
    {"question": "Device?", "options": ["A phone", "Something\nelse"]},
]


def open_first_questions(store, survey=SURVEY, **sections):
    study = start(store, {"branches": [2]}, survey=survey, **sections)
    visitor = Visitor(create_app(store))
    visitor.start()
    return study, visitor


def post(visitor, *answers, page=None):
    return visitor.post(page, **{f"answer-{n}": answer for n, answer in enumerate(answers)})


def go_to_last_questions(visitor):
    post(visitor, "2")
    visitor.post()  # Past the instructions.
    return visitor.post(veto=visitor.page.careful_vetoes)


def read_survey(study):
    with study.read() as transaction:
        return transaction.workers.find()[0].survey


def test_each_page_asks_its_own_questions_and_both_sets_of_answers_are_kept(store):
    study, visitor = open_first_questions(store)
    assert "Your job?" in visitor.page.text
    assert "Why?" not in visitor.page.text
    last = go_to_last_questions(visitor)
    assert "Your job?" not in last.text
    assert "optional" not in last.text
    assert post(visitor, "5", "It <read> well", "Something\r\nelse").code
    assert read_survey(study) == {
        "trust before": "2",
        "trust after": "5",
        "Why?": "It <read> well",
        "Device?": "Something\nelse",
    }


def test_a_missing_answer_is_pointed_out_and_nothing_typed_is_lost(sqlite_store):
    study, visitor = open_first_questions(sqlite_store)
    page = post(visitor, "", "</textarea> & nurse")
    assert page.status == 422
    assert page.text.count("Please answer this question.") == 1
    assert ">&lt;/textarea&gt; &amp; nurse</textarea>" in page.html
    assert read_survey(study) == {}

    go_to_last_questions(visitor)
    page = post(visitor, "4", " \n ", "A phone")
    assert page.code is None
    assert 'value="4" checked' in page.html
    assert 'value="A phone" checked' in page.html
    assert post(visitor, "4", "Because").code


@pytest.mark.parametrize("rating", ["0", "6", "2.5", "five"])
def test_a_rating_that_is_not_on_the_scale_is_refused(sqlite_store, rating):
    study, visitor = open_first_questions(sqlite_store)
    assert post(visitor, rating).status == 400
    assert read_survey(study) == {}


def test_an_old_page_of_questions_changes_nothing_and_blocks_nobody(sqlite_store):
    study, visitor = open_first_questions(sqlite_store)
    first = visitor.page
    go_to_last_questions(visitor)
    assert "sent already" not in post(visitor, "2", page=first).text
    assert "sent already" in post(visitor, "", page=first).text
    assert post(visitor, "5", "Because").code
    assert read_survey(study)["trust before"] == "2"


def test_someone_who_gets_no_task_has_a_code_without_the_last_questions(sqlite_store):
    study, visitor = open_first_questions(sqlite_store)
    post(visitor, "2")
    runner.set_state(study, StudyState.CLOSED)
    assert visitor.post().code
    assert Visitor(create_app(sqlite_store)).get("/join/tiny").code


def test_questions_before_the_task_alone_leave_no_page_after_it(sqlite_store):
    _, visitor = open_first_questions(sqlite_store, SURVEY[:1])
    assert go_to_last_questions(visitor).code


@pytest.mark.parametrize(
    ("survey", "message"),
    [
        ([TRUST | {"options": ["a"]}], "either options or scale"),
        ([{"question": "?", "ends": ["a", "b"]}], "ends label a scale"),
        ([TRUST, TRUST | {"when": "before"}], "given twice"),
        ([TRUST | {"scale": 1}], "scale"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(survey, message):
    with pytest.raises(SettingsError, match=message):
        crowdclean.load_study(describe_study(survey=survey))
