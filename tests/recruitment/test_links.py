import pytest

from crowdclean.recruitment.links import make_join_link
from crowdclean.web import create_app
from tests.support.studies import arrive, send, start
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


@pytest.mark.parametrize(
    ("platform", "query"), [("sona", "survey_code=7"), ("connect", "participantId=7")]
)
@pytest.mark.parametrize("own_url", [None, "https://example.org/full/{id}"])
def test_someone_who_finds_no_slot_is_led_to_their_credit(sqlite_store, platform, query, own_url):
    urls = {"done": "https://example.org/done/{id}"}
    if own_url:
        urls["full"] = own_url
    recruitment = {"platform": platform, "return_urls": urls}
    study = start(sqlite_store, {"branches": [1]}, recruitment=recruitment)
    send(study, arrive(study))
    last_page = Visitor(create_app(sqlite_store)).get(f"/join/tiny?{query}")
    assert "all places are taken" in last_page.text
    assert f'href="{(own_url or urls["done"]).format(id=7)}"' in last_page.html
