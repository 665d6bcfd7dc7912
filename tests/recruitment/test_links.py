import pytest

from crowdclean.recruitment.links import make_join_link
from crowdclean.web import create_app
from tests.support.studies import start
from tests.support.visitor import Visitor

SONA = (
    "https://school.example.org/webstudy_credit.aspx"
    "?experiment_id=1&credit_token=abc&survey_code={id}"
)


@pytest.mark.parametrize(
    ("recruitment", "query", "way_back"),
    [
        (
            {"platform": "prolific", "codes": {"done": "C1"}},
            "PROLIFIC_PID=p1&SESSION_ID=x",
            "https://app.prolific.com/submissions/complete?cc=C1",
        ),
        (
            {"platform": "sona", "return_urls": {"done": SONA}},
            "survey_code=4%262",
            SONA.replace("{id}", "4%262").replace("&", "&amp;"),
        ),
        (
            {"platform": "connect", "return_urls": {"done": "https://example.org/done"}},
            "participantId=p1",
            "https://example.org/done",
        ),
        (
            {"id_parameter": "who", "return_urls": {"done": "https://example.org/{id}"}},
            "who=p1",
            "https://example.org/p1",
        ),
    ],
)
def test_each_preset_takes_its_id_and_leads_back(sqlite_store, recruitment, query, way_back):
    start(sqlite_store, recruitment=recruitment)
    last_page = Visitor(create_app(sqlite_store)).finish(f"/join/tiny?{query}")
    assert f'href="{way_back}"' in last_page.html


@pytest.mark.parametrize(
    ("recruitment", "query"),
    [
        ({}, ""),
        ({"platform": "connect"}, ""),
        ({"platform": "sona", "return_urls": {"done": SONA}}, "?survey_code=%SURVEY_CODE%"),
        (
            {"platform": "prolific"},
            "?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID={{%SESSION_ID%}}&STUDY_ID={{%STUDY_ID%}}",
        ),
    ],
)
def test_the_join_link_holds_the_platforms_placeholders(sqlite_store, recruitment, query):
    study = start(sqlite_store, recruitment=recruitment)
    assert make_join_link(study, "http://host/") == f"http://host/join/tiny{query}"
