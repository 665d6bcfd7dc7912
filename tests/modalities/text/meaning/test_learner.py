import pickle
from pathlib import Path

import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

import crowdclean
from crowdclean.study.prepared import PreparedStudy
from tests.support.encoder import write_encoder
from tests.support.studies import describe_study, make_posts

UNSEEN_TOPICS = {"rocket|orbit|moon|comet": "galaxy", "puck|rink|goal|skate": "goalie"}


def make_foreign_posts():
    """The shortcuts point the wrong way, and no training document has the topic words."""
    return make_posts(30, 3, shortcuts_hold=False).replace({"text": UNSEEN_TOPICS}, regex=True)


def test_held_out_texts_have_no_part_in_training(train):
    usual = train().pipeline
    other = train(data={"ood": make_foreign_posts(), "test": make_posts(10, 9)}).pipeline
    assert other[-1].coef_.tolist() == usual[-1].coef_.tolist()


def test_under_focus_a_text_without_clues_leans_to_no_class(train):
    assert train().pipeline.decision_function(["alpha"]).tolist() == [0]


def test_a_cleaned_model_reads_new_words_and_the_exported_one_gives_the_recorded_scores():
    posts = make_foreign_posts()
    arm = {"pick": "fresh", "effect": "focus", "documents": 6}
    gold = [{"name": "listed", "keep": "relevant.txt"}, {"name": "cut", "patterns": ["alpha"]}]
    model = {"embeddings": "encoder"}
    write_encoder()
    study = describe_study(arm, model=model, data={"ood": posts}, gold=gold)
    results = crowdclean.simulate(study, jobs=1)

    scores = results.scores.query("split == 'ood'").set_index(["model", "metric"])["value"]
    assert (scores["crowd/0", "accuracy"], scores["crowd/1.1", "accuracy"]) == (0, 1)
    assert scores["gold/listed", "accuracy"] == 0.5  # It may read only the listed words.
    for name in ("crowd/0", "crowd/1", "crowd/1.1", "gold/listed", "gold/cut"):
        pipeline = pickle.loads(pickle.dumps(results.pipeline(name)))
        accuracy = accuracy_score(posts["label"], pipeline.predict(posts["text"]))
        auc = roc_auc_score(posts["label"], pipeline.predict_proba(posts["text"])[:, 1])
        assert [accuracy, auc] == pytest.approx([scores[name, "accuracy"], scores[name, "auc"]])
    assert list(results.explain("galaxy alpha", "crowd/1.1")[0].weights) == ["galaxy"]


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"model": {"kind": "naive-bayes"}}, "negative numbers"),
        ({"model": {"features": "counts"}}, "tfidf"),
        ({"data": {"table": True}}, "tables and whole pipelines"),
        ({"model": {"kind": "forest"}, "arm": {"explainer": "tree-path"}}, "mix words"),
        ({"arm": {"effect": "focus", "embeddings": "another"}}, "other embeddings than"),
    ],
)
def test_what_cannot_read_meaning_is_refused_before_anything_is_downloaded(sections, message):
    study = describe_study(**sections)
    study["model"] = study.get("model", {}) | {"embeddings": "never/fetched"}
    with pytest.raises(crowdclean.SettingsError, match=message):
        crowdclean.load_study(study)


@pytest.mark.parametrize(
    ("gold", "word"), [({"remove": "list.txt"}, "galaxy"), ({"patterns": ["alpha"]}, "alpha")]
)
def test_a_gold_standard_cannot_read_what_it_removed_even_if_training_lacks_it(gold, word):
    Path("list.txt").write_text("- omega\n- Galaxy\n")
    study = describe_study(model={"embeddings": write_encoder()}, gold=[{"name": "g", **gold}])
    model = PreparedStudy(crowdclean.load_study(study)).train_gold("g")
    plain, with_word, with_other = model.pipeline.decision_function(
        ["moon puck", f"moon puck {word}", "moon puck goalie"]
    )
    assert with_word == pytest.approx(plain)
    assert with_other != pytest.approx(plain)
