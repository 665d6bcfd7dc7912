import pytest

from crowdclean.core.errors import SubmissionError
from crowdclean.explainers.explanation import Explanation
from crowdclean.tasks.clean import CleanTask
from crowdclean.tasks.clean.content import CleanContent, Marks

EXPLANATIONS = (
    Explanation("astro", weights={"rocket": 0.5, "monday": 0.2}),
    Explanation("sport", weights={"puck": 0.4, "monday": -0.1, "the": 0.1}),
)
TWO = CleanContent(EXPLANATIONS)
THREE = CleanContent(EXPLANATIONS, can_endorse=True)


def read(content, **form):
    answers = CleanTask().read_form(content, form, (0, 1), lambda: {"moon", "rink", "rocket"})
    assert {answer.question for answer in answers} == {"mark"}
    return [(answer.item, answer.value) for answer in answers]


def test_each_listed_feature_has_one_answer_and_added_ones_follow():
    assert read(THREE, veto=["monday", "monday"], endorse=["rink", "", "puck", "moon", "rink"]) == [
        ("rocket", "keep"),
        ("monday", "veto"),
        ("puck", "endorse"),
        ("the", "keep"),
        ("moon", "endorse"),
        ("rink", "endorse"),
    ]


def test_a_feature_that_is_ticked_both_ways_is_unmarked():
    form = {"veto": ["puck", "the"], "endorse": ["puck", "moon"]}
    assert dict(read(THREE, **form))["puck"] == "keep"
    assert THREE.read_marks(form) == Marks(
        vetoed=["the"],
        endorsed=["moon"],
        unmarked=["rocket", "monday", "puck"],
        added=["moon"],
        contradicted=["puck"],
    )


@pytest.mark.parametrize(
    ("content", "form"),
    [
        (TWO, {"endorse": ["rocket"]}),
        (TWO, {"endorse": ["moon"]}),
        (THREE, {"endorse": ["comet"]}),
        (THREE, {"endorse": ["Moon"]}),
        (THREE, {"veto": ["moon"]}),
        (THREE, {"veto": ["moon"], "endorse": ["moon"]}),
    ],
)
def test_a_form_that_the_page_cannot_send_is_refused(content, form):
    with pytest.raises(SubmissionError):
        read(content, **form)


def test_the_documents_are_not_read_unless_a_feature_was_added():
    form = {"endorse": ["rocket", ""]}
    assert CleanTask().read_form(THREE, form, (0, 1), lambda: pytest.fail("They were read."))


def test_with_two_answers_a_draft_cannot_cancel_a_veto():
    assert TWO.read_marks({"veto": ["puck"], "endorse": ["puck"]}).vetoed == ["puck"]


def test_more_added_features_than_the_limit_are_refused_before_any_document_is_read():
    form = {"endorse": [f"word{number}" for number in range(501)]}
    with pytest.raises(SubmissionError, match="At most 500"):
        CleanTask().read_form(THREE, form, (0, 1), pytest.fail)


def test_numbered_fields_belong_to_the_answers_and_the_pages_own_do_not():
    form = {"veto": ["a"], "endorse-2": ["b"], "check-0": ["star"], "csrf_token": ["c"]}
    assert CleanTask().select_fields(form) == {"veto": ["a"], "endorse-2": ["b"]}
