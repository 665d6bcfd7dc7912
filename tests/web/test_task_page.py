import pandas as pd

from crowdclean import open_results
from crowdclean.web import create_app
from tests.support.researcher import researcher
from tests.support.studies import make_posts, start, train_all
from tests.support.visitor import Visitor


def test_a_worker_sees_no_ids_labels_scores_or_held_out_text(sqlite_store):
    train = make_posts(40, 1).assign(id=[f"SECRET{n}" for n in range(40)])
    held_out = make_posts(20, 2)
    held_out["text"] += " SECRET"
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
    texts = ["<b>rocket</b> &amp; moon 🚀", "ice\r\nrink {label}"]
    posts = pd.DataFrame({"text": texts, "label": ["astro", "sport"]})
    start(
        sqlite_store,
        data={"train": posts},
        question="<script>{x}</script>",
        wording={"send": "<Envoyer>", "language": "fr"},
    )
    page = Visitor(create_app(sqlite_store)).start()
    for text in (texts[0], "<script>{x}</script>", "<Envoyer>", "{label}"):
        assert text in page.text
    assert '<html lang="fr"' in page.html
    assert '<mark class="b" data-word="rink">rink</mark>' in page.html


def test_each_word_names_the_class_that_it_supports(sqlite_store):
    texts = ["puck"] * 3 + ["rocket"] * 3 + ["puck rocket rocket"]
    posts = pd.DataFrame({"text": texts, "label": ["sport"] * 3 + ["astro"] * 4})
    start(
        sqlite_store,
        {"documents": 1},
        data={"train": posts},
        wording={"labels": {"sport": "ice hockey"}},
    )
    page = Visitor(create_app(sqlite_store)).start()
    text = " ".join(page.text.split())
    assert "rocket points to astro" in text
    assert "puck points to ice hockey" in text


def test_a_trust_task_records_the_model_on_the_chosen_side(store):
    arm = {"task": "trust", "compare": ["uncleaned", "topic"], "branches": [1], "workers": 8}
    study = start(store, arm, gold=[{"name": "topic", "keep": "relevant.txt"}])
    app = create_app(store)
    sides = []
    for _ in range(8):
        worker = Visitor(app)
        page = worker.start()
        assert "uncleaned" not in page.html
        assert "topic" not in page.html
        assert worker.post(page).status == 400
        # The topic model lists one feature a document, and the uncleaned model several.
        first_model = page.html.split("Computer B")[0]
        topic_side = 0 if first_model.count('class="word"') <= 1 else 1
        sides.append(topic_side)
        assert worker.post(page, trust=topic_side).code
    train_all(study)
    assert set(sides) == {0, 1}
    assert open_results("tiny", db=store.url).trust["share_right"].item() == 1
    assert "100%" in researcher(store).get("/researcher/tiny/").text
