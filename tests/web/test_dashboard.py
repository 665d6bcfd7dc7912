import pytest

from crowdclean import open_results, runner
from crowdclean.web import create_app
from tests.support.researcher import researcher
from tests.support.studies import start, train_all
from tests.support.visitor import Visitor


def test_everything_for_researchers_needs_the_token(sqlite_store):
    start(sqlite_store)
    app = create_app(sqlite_store)
    worker = Visitor(app)
    form = worker.start().hidden
    values = {"name": "tiny", "page": "words", "form": "svg", "state": "paused", "worker": "w0001"}
    rules = [
        rule
        for rule in app.url_map.iter_rules()
        if not rule.endpoint.startswith(("workers.", "static"))
    ]
    for rule in rules:
        path = rule.build(values, append_unknown=False)[1] + "?token=wrong"
        assert (
            worker.client.request(
                "POST" if "POST" in rule.methods else "GET", path, data=form
            ).status_code
            == 403
        )
    assert len(rules) >= 9


def test_the_dashboard_shows_a_study_at_every_stage(store):
    study = start(store, gold=[{"name": "topic", "keep": "relevant.txt"}])
    boss = researcher(store)
    for _ in range(5):
        for page in (
            "",
            "tiny/",
            "tiny/models",
            "tiny/words",
            "tiny/workers",
            "tiny/?metric=auc&x=minutes",
            "tiny/models?model=crowd/0",
        ):
            assert boss.get(f"/researcher/{page}").status == 200
        if not runner.measure_progress(study).is_finished:
            Visitor(create_app(store)).finish()
            train_all(study)
    last = (
        open_results("tiny", db=store.url)
        .curves.query("round == 2 and metric == 'accuracy' and split == 'ood'")
        .iloc[0]
    )
    assert f"{last['mean']:.1%} {last['low']:.1%} to {last['high']:.1%}" in " ".join(
        boss.get("/researcher/tiny/").text.split()
    )
    assert "Fixed:" in boss.get("/researcher/tiny/models?model=crowd/1.1").text
    assert boss.client.get("/researcher/tiny/chart.pdf").content.startswith(b"%PDF")
    assert boss.get("/researcher/tiny/?metric=luck").status == 400


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("state/paused", "Paused:"),
        ("workers/w0001/exclude", "out of the curves: 1"),
        ("workers/w0002/free", "w0002 is free"),
    ],
)
def test_the_researcher_can_pause_exclude_and_free(sqlite_store, action, message):
    study, app = start(sqlite_store), create_app(sqlite_store)
    Visitor(app).finish()
    Visitor(app).start()
    train_all(study)
    boss = researcher(sqlite_store)
    assert (
        message
        in boss.client.post(
            f"/researcher/tiny/{action}", data=boss.get("/researcher/tiny/workers").hidden
        ).text
    )
