import re
import sqlite3

import pandas as pd
import pytest

from crowdclean import open_results, runner
from crowdclean.storage import Store
from crowdclean.web import create_app
from tests.support.studies import make_posts, start, train_all
from tests.support.visitor import Visitor

QUIZ = [{"question": "Cross out what?", "options": ["Names", "Clues"], "answer": "Names"}]
CODES = {"done": "D", "declined": "N", "quiz_failed": "Q", "full": "F"}


def votes_in(store):
    return open_results("tiny", db=store.url).votes


def researcher(store):
    visitor = Visitor(create_app(store))
    visitor.get(f"/researcher/?token={store.get_secret('researcher')}")
    return visitor


def test_a_worker_goes_from_consent_to_a_code_and_their_votes_are_stored(store):
    start(store, quiz=QUIZ, survey=[{"question": "Comments?"}], crowd={"attention_checks": 1})
    worker = Visitor(create_app(store))
    worker.start()
    task = worker.post(**{"answer-0": "Names"})
    worker.post(veto=task.words[:2], **{"check-0": re.search("choose “(.*?)”", task.text)[1]})
    assert worker.post(**{"answer-0": "Fun"}).code
    votes = votes_in(store)
    assert set(votes.query("vote == 'veto' and used")["feature"]) == set(task.words[:2])
    assert set(votes["feature"]) == set(task.words)
    assert open_results("tiny", db=store.url).workers["survey: Comments?"].tolist() == ["Fun"]


def test_every_outcome_has_its_own_exit_and_the_quiz_has_two_tries(sqlite_store):
    start(sqlite_store, {"branches": [1]}, quiz=QUIZ, recruitment={"codes": CODES})
    decliner, failer, worker, latecomer = (Visitor(create_app(sqlite_store)) for _ in range(4))
    decliner.get("/join/tiny")
    assert decliner.post(decline="yes").code == "N"
    first_try = failer.start()
    for _ in range(2):  # The same form twice is one try.
        assert "one more try" in failer.post(first_try, **{"answer-0": "Clues"}).text
    assert failer.post(**{"answer-0": "Clues"}).code == "Q"
    assert failer.post(first_try, **{"answer-0": "Names"}).code == "Q"
    worker.start()
    worker.post(**{"answer-0": "Names"})
    assert worker.post().code == "D"
    assert latecomer.get("/join/tiny").code == "F"


def test_the_back_button_and_a_second_tab_give_one_set_of_votes_and_the_same_finish(store):
    start(store)
    worker = Visitor(create_app(store))
    first_tab, second_tab = worker.start(), worker.get("/join/tiny")
    code = worker.post(first_tab, veto=first_tab.words[:1]).code
    assert (
        worker.post(first_tab, veto=first_tab.words).code
        == worker.post(second_tab).code
        == worker.get("/join/tiny").code
        == code
    )
    assert votes_in(store).query("vote == 'veto'")["feature"].tolist() == first_tab.words[:1]


def test_ticks_survive_a_closed_tab_and_a_restarted_server(store, clock):
    start(store)
    before = Visitor(create_app(store))
    task = before.start()
    assert "Crossed out" in before.post(veto=task.words[1:3], save="yes").text
    with Store(store.url, clock=clock) as restarted:
        after = Visitor(create_app(restarted), cookies=before.client.cookies)
        page = after.get("/join/tiny")
        assert (page.words, page.ticked) == (task.words, set(task.words[1:3]))
        assert after.post(task).code  # The old page's form is still good.


def test_the_waiting_page_refreshes_itself_into_a_task(store, clock):
    start(store, {"branches": [1]})
    leaver, waiter = (Visitor(create_app(store)) for _ in range(2))
    leaver.start()
    assert "Refresh" in waiter.start().headers
    clock.pass_minutes(10)
    assert waiter.get("/study/tiny").words


def test_a_worker_sees_no_ids_labels_scores_or_held_out_text(sqlite_store):
    train = make_posts(40, 1).assign(id=[f"SECRET{n}" for n in range(40)])
    held_out = make_posts(20, 2).assign(text=lambda frame: frame["text"] + " SECRET")
    start(sqlite_store, data={"train": train, "test": held_out, "ood": held_out})
    worker = Visitor(create_app(sqlite_store))
    assert worker.start().words
    assert "SECRET" not in worker.page.html
    assert "%" not in worker.page.text


def test_an_arm_can_show_test_documents_and_only_supporting_words(sqlite_store):
    mixed = pd.DataFrame(
        {"text": ["HELD rocket alpha puck", "HELD puck omega moon"], "label": ["astro", "sport"]}
    )
    start(sqlite_store, {"show": "test", "supporting_only": True}, data={"test": mixed})
    page = Visitor(create_app(sqlite_store)).start()
    assert "HELD" in page.text
    assert sorted(page.words) == ["alpha", "omega", "puck", "rocket"]
    assert "not strictly held out" in str(open_results("tiny", db=sqlite_store.url).answer)


def test_documents_and_wording_are_shown_literally(sqlite_store):
    posts = pd.DataFrame(
        {
            "text": ["<b>rocket</b> &amp; moon 🚀", "ice\r\nrink {label}"],
            "label": ["astro", "sport"],
        }
    )
    start(
        sqlite_store,
        data={"train": posts},
        question="<script>{x}</script>",
        wording={"send": "<Envoyer>", "language": "fr"},
    )
    page = Visitor(create_app(sqlite_store)).start()
    assert all(
        text in page.text
        for text in ("<b>rocket</b> &amp; moon 🚀", "<script>{x}</script>", "<Envoyer>", "{label}")
    )
    assert '<html lang="fr"' in page.html
    assert re.search(r'<mark class="b" data-word="rink">rink</mark>', page.html)


def test_each_word_names_the_class_that_it_supports(sqlite_store):
    posts = pd.DataFrame(
        {
            "text": ["puck"] * 3 + ["rocket"] * 3 + ["puck rocket rocket"],
            "label": ["sport"] * 3 + ["astro"] * 4,
        }
    )
    start(
        sqlite_store,
        {"documents": 1},
        data={"train": posts},
        wording={"labels": {"sport": "ice hockey"}},
    )
    text = " ".join(Visitor(create_app(sqlite_store)).start().text.split())
    assert "rocket points to astro" in text
    assert "puck points to ice hockey" in text


def test_forged_and_oversized_forms_are_refused_and_store_nothing(sqlite_store):
    start(sqlite_store)
    worker, stranger = (Visitor(create_app(sqlite_store)) for _ in range(2))
    task = worker.start()
    assert worker.post(task, csrf_token="wrong").status == 400
    assert stranger.post(task).status == 400
    assert stranger.get("/study/tiny").status == 403
    assert worker.post(task, veto=["unshown"]).status == 400
    assert worker.post(task, veto=["x" * 2_000_000]).status == 413
    assert (
        worker.client.post(task.action.replace("task/1", "task/2"), data=task.hidden).status_code
        == 404
    )
    assert votes_in(sqlite_store).empty


def test_cookies_and_headers_are_safe_and_follow_the_proxy(sqlite_store):
    start(sqlite_store)
    app, https = create_app(sqlite_store), {"X-Forwarded-Proto": "https"}

    def join(address, headers=None):
        return (
            Visitor(app, address=address)
            .client.get("/join/tiny", headers=headers, follow_redirects=False)
            .headers
        )

    plain = join("127.0.0.1")
    assert "HttpOnly" in plain["Set-Cookie"] and "SameSite=Lax" in plain["Set-Cookie"]
    assert (
        "default-src 'none'" in plain["Content-Security-Policy"]
        and "unsafe" not in plain["Content-Security-Policy"]
    )
    secure = [
        "Secure" in each["Set-Cookie"]
        for each in (plain, join("127.0.0.1", https), join("192.0.2.7", https))
    ]
    assert secure == [False, True, False]


def test_a_class_behind_one_address_gets_in_a_flood_does_not_and_no_address_is_stored(sqlite_store):
    start(sqlite_store, crowd={"joins_per_minute": 30})
    app = create_app(sqlite_store)
    pupils = [Visitor(app, address="192.0.2.7") for _ in range(31)]
    assert [each.get("/join/tiny").status for each in pupils] == [200] * 30 + [429]
    assert (
        pupils[0].get("/join/tiny").status
        == Visitor(app, address="192.0.2.8").get("/join/tiny").status
        == 200
    )
    assert "192.0.2" not in "".join(sqlite3.connect("test.db").iterdump())


def test_two_studies_share_a_server_and_a_browser(sqlite_store):
    for name in ("tiny", "other"):
        start(sqlite_store, name=name)
    worker = Visitor(create_app(sqlite_store))
    task = worker.start()
    assert worker.finish("/join/other").code != worker.post(task).code
    assert worker.get("/join/third").status == 404


def test_a_trust_task_records_the_model_on_the_chosen_side(store):
    arm = {"task": "trust", "compare": ["uncleaned", "topic"], "branches": [1], "workers": 8}
    study = start(store, arm, gold=[{"name": "topic", "keep": "relevant.txt"}])
    app, sides = create_app(store), []
    for _ in range(8):
        worker = Visitor(app)
        page = worker.start()
        assert "uncleaned" not in page.html and "topic" not in page.html
        assert worker.post(page).status == 400
        left = page.html.split("Computer B")[0]
        sides.append(
            int(len(re.findall('class="word"', left)) > 1)
        )  # The topic model has one reason a document.
        assert worker.post(page, trust=sides[-1]).code
    train_all(study)
    assert set(sides) == {0, 1}
    assert open_results("tiny", db=store.url).trust["share_right"].item() == 1
    assert "100%" in researcher(store).get("/researcher/tiny/").text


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
