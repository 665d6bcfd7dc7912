from pathlib import Path

import pytest

from crowdclean.recruitment.invitations import make_invitation
from crowdclean.web import create_app
from tests.support.prolific import on_prolific
from tests.support.studies import start
from tests.support.visitor import Visitor

SERVER = "http://localhost"


@pytest.mark.parametrize(
    ("recruitment", "advice"),
    [
        ({}, None),
        ({"platform": "prolific"}, "Give it to Prolific"),
        ({"platform": "connect"}, "Give it to Connect"),
        ({"platform": "sona", "return_urls": {"done": "https://example.org/{id}"}}, "SONA"),
        ({"id_parameter": "pid"}, "Add ?pid=THEIR_ID"),
        ({"study_parameter": "s", "study_id": "7"}, "Add ?s=7"),
        (on_prolific() | {"public_url": SERVER}, "whom Prolific sends"),
    ],
)
def test_a_link_comes_with_advice_exactly_if_it_does_not_open(sqlite_store, recruitment, advice):
    invitation = make_invitation(start(sqlite_store, recruitment=recruitment), SERVER)
    page = Visitor(create_app(sqlite_store)).start(invitation.link)
    if advice:
        assert advice in invitation.advice
        assert page.status == 403
    else:
        assert invitation.advice is None
        assert page.words


def test_a_class_list_has_no_common_link(sqlite_store):
    Path("class.txt").write_text("Ada\nGrace\n")
    study = start(sqlite_store, recruitment={"participants": "class.txt"})
    invitation = make_invitation(study, SERVER)
    assert invitation.link is None
    assert "crowdclean links tiny" in invitation.advice
