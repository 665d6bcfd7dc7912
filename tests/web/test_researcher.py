import pytest

from crowdclean.web import create_app
from tests.support.researcher import read, researcher
from tests.support.studies import start
from tests.support.visitor import Visitor


def test_everything_but_the_style_sheet_needs_the_token(sqlite_store):
    start(sqlite_store)
    app = create_app(sqlite_store)
    worker = Visitor(app)
    form = worker.start().hidden
    values = {"name": "tiny", "page": "words", "form": "svg", "state": "paused"}
    values |= {"worker": "w0001", "rest": "anything", "number": 1}
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/researcher")]
    admitted = []
    for rule in rules:
        path = rule.build(values, append_unknown=False)[1]
        method = "POST" if "POST" in rule.methods else "GET"
        reply = worker.client.request(method, f"{path}?token=wrong", data=form)
        if reply.status_code != 403:
            admitted.append(path)
    assert len(rules) > 15
    assert admitted == ["/researcher/style.css"]


def test_a_pasted_link_signs_in_and_the_query_is_kept(sqlite_store):
    start(sqlite_store)
    visitor = Visitor(create_app(sqlite_store))
    assert "paste it here" in read(visitor, "tiny/words")
    assert "not the token" in read(visitor, "tiny/words?token=é")

    link = f"http://localhost/researcher/?token={sqlite_store.get_secret('researcher')} "
    reply = visitor.client.get("/researcher/tiny/words", params={"token": link, "word": "moon"})

    assert reply.url == "http://localhost/researcher/tiny/words?word=moon"
    assert reply.status_code == 200


def test_signing_out_ends_access_but_not_a_workers_task(sqlite_store):
    start(sqlite_store)
    boss = researcher(sqlite_store)
    words = boss.start().words

    page = boss.post(boss.get("/researcher/"))

    assert "You have signed out." in page.text
    assert boss.get("/researcher/tiny/").status == 403
    assert boss.get("/study/tiny").words == words


@pytest.mark.parametrize(
    ("path", "status", "explanation"),
    [
        ("tiny/nothing/here", 404, "nothing at /researcher/tiny/nothing/here"),
        ("tiny/retry", 404, "nothing at"),
        ("tiny/workers/w0009", 404, "no worker 'w0009'"),
        ("tiny/workers/w0009/exclude", 404, "no worker 'w0009'"),
        ("tiny/models?model=crowd/9", 404, "crowd/9"),
        ("tiny/links", 404, "no personal links"),
        ("tiny/?metric=luck", 400, "no metric 'luck'"),
        ("tiny/?beside=gone", 404, "no study 'gone'"),
    ],
)
def test_an_error_is_a_page_that_leads_back(sqlite_store, path, status, explanation):
    start(sqlite_store)
    page = researcher(sqlite_store).get(f"/researcher/{path}")
    assert page.status == status
    assert explanation in page.text
    assert '<a class="button" href="/researcher/tiny/">' in page.html


def test_a_missing_study_leads_to_the_list_alone(sqlite_store):
    page = researcher(sqlite_store).get("/researcher/gone")
    assert page.status == 404
    assert "All studies" in page.text
    assert "Back to the study" not in page.text


def test_a_form_without_its_token_does_nothing_and_says_so(sqlite_store):
    start(sqlite_store)
    boss = researcher(sqlite_store)
    assert "Nothing was done" in boss.client.post("/researcher/tiny/state/closed").text
    assert "Running:" in read(boss, "tiny/workers")


def test_a_failure_of_the_server_is_a_page_too(sqlite_store):
    start(sqlite_store)
    boss = researcher(sqlite_store)
    with sqlite_store.begin(write=True) as connection:
        connection.exec_driver_sql("ALTER TABLE tasks RENAME TO gone")
    page = boss.get("/researcher/tiny/workers")
    assert page.status >= 500
    assert "All studies" in page.text
