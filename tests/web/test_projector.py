from pathlib import Path
from unittest.mock import Mock

import pytest

from crowdclean import runner, simulate
from crowdclean.cli.running import _print_links
from crowdclean.recruitment.invitations import remember_server_url
from crowdclean.report.drawing import ChartError, DrawingProcess
from crowdclean.web import create_app, projector
from crowdclean.web.links import make_links
from tests.support.researcher import researcher
from tests.support.studies import describe_study, start
from tests.support.visitor import Visitor

ONE_ROUND = {"branches": [1]}
SHOWING = {"together": True, "show_results": True}
ON_WIFI = "http://203.0.113.7:8000"


def test_the_projector_has_a_code_only_once_phones_can_open_it_and_gives_no_rights(sqlite_store):
    study = start(sqlite_store, ONE_ROUND, crowd=SHOWING)
    screen = Visitor(create_app(sqlite_store))
    page = screen.get("/projector/tiny")
    assert "Phones cannot reach this computer" in page.text and "<img" not in page.html

    links = make_links(sqlite_store, [study], ON_WIFI)
    assert (links.projectors, links.warning) == ({"tiny": f"{ON_WIFI}/projector/tiny"}, None)
    remember_server_url(study, ON_WIFI)
    page = screen.get("/projector/tiny")
    assert "203.0.113.7:8000/join/tiny" in page.text and "<img" in page.html
    assert "Without a crowd" in page.text and "threshold reset" in page.text

    for control in ("<form", "<button", "<a ", sqlite_store.get_secret("researcher")):
        assert control not in page.html
    assert not screen.client.cookies
    assert screen.get("/researcher/tiny/round").status == 403


@pytest.mark.parametrize("recruitment", [{"participants": "class.txt"}, {"id_parameter": "id"}])
def test_there_is_no_code_if_each_person_needs_a_link_of_their_own(sqlite_store, recruitment):
    Path("class.txt").write_text("ada\nbo\n")
    recruitment = recruitment | {"public_url": "https://study.example"}
    start(sqlite_store, ONE_ROUND, crowd={"together": True}, recruitment=recruitment)
    page = researcher(sqlite_store).get("/projector/tiny")
    assert "Open the link that you were sent." in page.text
    assert "<img" not in page.html and "study.example" not in page.html


def test_a_simulation_says_so_and_only_its_researcher_sees_it(sqlite_store):
    simulate(describe_study(ONE_ROUND, crowd=SHOWING), db=sqlite_store.url, jobs=1)
    address = "/projector/tiny.simulated"
    assert Visitor(create_app(sqlite_store)).get(address).status == 403
    page = researcher(sqlite_store).get(address)
    assert "simulated" in page.html.split("<figcaption>")[1].split("</figcaption>")[0]
    assert "<img" not in page.html


def test_a_curve_that_could_not_be_drawn_is_tried_again(sqlite_store, monkeypatch):
    simulate(describe_study(ONE_ROUND, crowd=SHOWING), db=sqlite_store.url, jobs=1)
    draw = Mock(side_effect=[ChartError("It crashed."), [b"<svg>the curve</svg>"]])
    monkeypatch.setattr(DrawingProcess, "draw", draw)
    clock = Mock(return_value=0)
    monkeypatch.setattr(projector, "monotonic", clock)
    screen = researcher(sqlite_store)
    for seconds, shown in [(0, "missing"), (1, "missing"), (60, "the curve"), (999, "the curve")]:
        clock.return_value = seconds
        assert shown in screen.get("/projector/tiny.simulated").html.split("<figcaption>")[1]


def test_serve_prints_the_projectors_link_and_how_to_let_phones_in(sqlite_store, capsys):
    study = start(sqlite_store, ONE_ROUND, crowd=SHOWING)
    _print_links(make_links(sqlite_store, [study], "http://127.0.0.1:80"))
    printed = " ".join(capsys.readouterr().out.split())
    assert "Projector: http://127.0.0.1:80/projector/tiny " in printed
    assert "serve again with --host 0.0.0.0" in printed and "afresh" not in printed

    runner.join(study)
    warning = make_links(sqlite_store, [study], ON_WIFI).warning
    assert "1 joined, and 0 of 1 rounds ended. To start afresh, serve it with --db" in warning


def test_an_ordinary_study_has_no_projector(sqlite_store):
    start(sqlite_store, ONE_ROUND)
    assert researcher(sqlite_store).get("/projector/tiny").status == 404
