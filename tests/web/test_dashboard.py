import re
from pathlib import Path

import pandas as pd
import pytest

from crowdclean import load_study, open_results, runner
from crowdclean.runner.start import start_simulation
from crowdclean.storage import EventKind
from crowdclean.web import create_app
from tests.support.hand_built import build_marked_example
from tests.support.researcher import read, researcher
from tests.support.studies import arrive, describe_study, send, start, train_all
from tests.support.visitor import Visitor

TRUST = {"task": "trust", "compare": ["uncleaned", "topic"], "branches": [1], "workers": 2}
GOLD = [{"name": "topic", "keep": "relevant.txt"}]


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
            "tiny/history",
            "tiny/models?model=crowd/0",
            "tiny/models?model=crowd/1",
            "tiny/models?model=gold/topic",
            "tiny/words?word=alpha",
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


@pytest.fixture
def marked(sqlite_store):
    """The researcher of the study that `build_marked_example` describes."""
    build_marked_example(sqlite_store)
    return researcher(sqlite_store)


def test_a_word_leads_to_everyone_who_voted_on_it(marked):
    text = read(marked, "tiny/words?word= MOON ")
    assert "w0001 vetoed three/1 in use" in text
    assert "w0002 endorsed three/2 in use" in text
    assert "w0004 left unmarked three/2.1 in use" in text
    assert "w0005 kept two/1 in use" in text
    assert "veto it: 1 of 4. First vetoed in three/1." in text
    assert "“topic” keeps it" in text


def test_a_model_shows_its_workers_their_votes_and_its_change(sqlite_store):
    study = start(sqlite_store, {"branches": [1], "workers": 3})
    first = arrive(study)
    word = runner.read_content(study, first.task.model_id).features[0]
    send(study, first, [word])
    send(study, arrive(study), [])
    boss = researcher(sqlite_store)
    assert "it waits for work" in read(boss, "tiny/models?model=crowd/1")
    send(study, arrive(study), [word])
    train_all(study)

    text = read(boss, "tiny/models?model=crowd/1")

    assert f"w0001 (in use) vetoed {word}. w0002 (in use) vetoed nothing." in text
    assert f"{word} w0001, w0003 w0002 vetoed" in text
    assert f"Newly vetoed (1) in this round {word}" in text
    assert 'href="/researcher/tiny/workers/w0002"' in boss.page.html
    assert f'href="/researcher/tiny/words?word={word}"' in boss.page.html


def test_a_worker_has_a_page_with_their_arm_task_and_votes(marked):
    text = read(marked, "tiny/workers/w0001")
    assert "Arm “three”, round 1, for the model three/1." in text
    assert "Vetoed (2): alpha, moon Endorsed (1): puck Left unmarked" in text
    assert re.search(r"w0001 \w+ three 1 ", read(marked, "tiny/workers"))
    assert 'href="/researcher/tiny/workers/w0001"' in marked.page.html


def test_a_worker_is_found_by_their_id_which_their_page_does_not_show(sqlite_store):
    runner.join(start(sqlite_store), "sona/4711")
    text = read(researcher(sqlite_store), "tiny/workers?worker=sona/4711")
    assert "Worker w0001" in text
    assert "4711" not in text


def test_any_word_can_be_looked_up(sqlite_store):
    start(sqlite_store, gold=GOLD)
    boss = researcher(sqlite_store)
    unshown = read(boss, "tiny/words?word=Alpha")
    assert "20 of “astro”, 0 of “sport”. The list of the gold standard “topic” removes" in unshown
    assert "Nobody has voted on it." in unshown
    assert read(boss, "tiny/words?word=moon, puck").count("Nobody has voted") == 2
    assert "Spelt like it: rocket" in read(boss, "tiny/words?word=rokcet")
    assert "no word “<b>火箭</b>”" in read(boss, "tiny/words?word=<b>火箭</b>")


def test_a_column_is_looked_up_whatever_its_case(sqlite_store):
    rows = pd.DataFrame({"Ticket No": range(40), "Size": [1.0, 9.0] * 20, "label": ["a", "b"] * 20})
    rows["Ticket No"] %= 7
    other = rows.assign(Size=rows["Size"] + 0.5)
    study = start(sqlite_store, data={"train": rows, "test": other, "ood": None, "table": True})
    send(study, arrive(study), ["Size"])
    boss = researcher(sqlite_store)
    assert "w0001 vetoed crowd/" in read(boss, "tiny/words?word=size")
    assert "The column “Ticket No”" in read(boss, "tiny/words?word=ticket no")
    train_all(study)
    assert "word" not in read(boss, "tiny/words").lower()


def test_in_a_trust_study_a_word_leads_to_those_who_saw_it(sqlite_store):
    start(sqlite_store, TRUST, gold=GOLD)
    worker = Visitor(create_app(sqlite_store))
    worker.start()
    worker.post(trust="0")
    (chosen,) = open_results("tiny", db=sqlite_store.url).answers["value"]
    boss = researcher(sqlite_store)

    assert f"w0001 crowd uncleaned chose “{chosen}” over" in read(boss, "tiny/words?word=alpha")
    assert f"Chose “{chosen}” over" in read(boss, "tiny/workers/w0001")
    (model,) = open_results("tiny", db=sqlite_store.url).tasks["model"]
    assert f"w0001 (in use) chose “{chosen}”" in read(boss, f"tiny/models?model={model}")
    assert "no word “uncleaned”" in read(boss, "tiny/words?word=uncleaned")
    assert "Reliability" not in read(boss, "tiny/workers") + read(boss, "tiny/workers/w0001")
    assert "consensus" not in read(boss, "tiny/models")


def test_only_studies_with_curves_are_offered_beside_the_chart(sqlite_store):
    start(sqlite_store)
    start(sqlite_store, name="twin")
    start(sqlite_store, TRUST, name="choices", gold=GOLD)
    page = researcher(sqlite_store).get("/researcher/tiny/")
    assert re.findall(r'name="beside" value="(.*?)"', page.html) == ["twin"]


def test_a_missing_figure_leaves_no_broken_sentence(sqlite_store):
    study = start(sqlite_store, {"branches": [1]})
    boss = researcher(sqlite_store)
    assert "Median" not in read(boss, "tiny/workers")
    send(study, arrive(study))
    train_all(study)
    assert " – no test one path" in read(boss, "tiny/")
    assert "– to –" not in boss.page.text


def test_a_simulated_study_says_how_to_train_its_waiting_models(sqlite_store):
    start_simulation(sqlite_store, load_study(describe_study()))
    page = read(researcher(sqlite_store), "tiny.simulated/history")
    assert "run crowdclean retry tiny.simulated." in page


def test_the_status_counts_those_who_wait(sqlite_store):
    study = start(sqlite_store, {"branches": [1, 1]})
    arrive(study)
    arrive(study)
    assert "2 joined, 1 waiting for a slot" in read(researcher(sqlite_store), "tiny/history")


def test_the_workers_link_is_shown_and_works(sqlite_store):
    start(sqlite_store)
    text = read(researcher(sqlite_store), "tiny/")
    assert "Workers' link: http://localhost/join/tiny This address works only on this" in text


def test_a_class_has_its_personal_links(sqlite_store):
    Path("class.txt").write_text("Ada Byron\nWei Zhang\n")
    start(sqlite_store, recruitment={"participants": "class.txt"})
    boss = researcher(sqlite_store)
    assert "/join/" not in read(boss, "tiny/")
    assert 'href="/researcher/tiny/links"' in boss.page.html

    link = re.search(r"Wei Zhang not yet (\S+)", read(boss, "tiny/links"))[1]
    Visitor(create_app(sqlite_store)).start(link)
    assert "Wei Zhang w0001" in read(boss, "tiny/links")


def test_the_history_has_changed_settings(sqlite_store):
    with start(sqlite_store).write() as transaction:
        transaction.record(EventKind.CHANGED_SETTING, key="crowd.wait_minutes", old=10, new=25)
    assert "crowd.wait_minutes: from 10 to 25" in read(researcher(sqlite_store), "tiny/history")
