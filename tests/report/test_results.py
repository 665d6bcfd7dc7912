import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import crowdclean
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.results import Results
from crowdclean.runner.start import start_study
from tests.support.studies import RELEVANT, describe_study, make_posts

OOD_POSTS = make_posts(30, 3, shortcuts_hold=False)


@pytest.mark.parametrize("name", ["paper/2.1", "ours/3.1.1", "topic", "uncleaned"])
def test_any_model_comes_out_as_a_pipeline_with_the_recorded_scores(results, name):
    pipeline = results.pipeline(name)
    accuracy = pipeline.score(OOD_POSTS["text"], OOD_POSTS["label"])
    auc = roc_auc_score(OOD_POSTS["label"], pipeline.predict_proba(OOD_POSTS["text"])[:, 1])

    model = results.snapshot.find_model(name)
    recorded = results.snapshot.scores[model.id]["ood"]
    assert accuracy == pytest.approx(recorded["accuracy"])
    assert auc == pytest.approx(recorded["auc"])


def test_the_consensus_outvotes_single_mistakes(results):
    judged = results.weights("ours").query("source in ('kept', 'vetoed')")
    assert len(judged) > 10
    assert judged["feature"].isin(RELEVANT).equals(judged["source"] == "kept")

    predicted = results.predict(OOD_POSTS["text"], "ours")["predicted"]
    recorded = results.consensus.query("arm == 'ours' and split == 'ood' and metric == 'accuracy'")
    assert predicted.tolist() == OOD_POSTS["label"].tolist()
    assert recorded["value"].item() == 1
    assert list(results.explain("alpha puck", "ours")[0].weights) == ["puck"]


def test_the_probability_is_that_of_the_predicted_class(results):
    texts = ["moon", "puck"]
    probabilities = results.pipeline("topic").predict_proba(texts)
    predictions = results.predict(texts, "topic")
    assert predictions["predicted"].tolist() == ["astro", "sport"]
    assert predictions["probability"].tolist() == pytest.approx(probabilities.diagonal())


def test_comparisons_cover_the_scores_but_not_the_classes_shares(results):
    metrics = {"accuracy", "balanced_accuracy", "macro_f1", "auc"}
    assert set(results.comparisons["metric"]) == metrics
    assert set(results.comparisons["split"]) == {"test", "ood"}


def test_replaying_the_votes_gives_the_curves_exactly(results):
    again = results.replay(jobs=1)
    pd.testing.assert_frame_equal(again.curves, results.curves, check_exact=True)
    assert again.snapshot.tags == ["simulated"]


def test_another_effect_is_labelled_as_a_reanalysis(results):
    again = results.replay(jobs=1, effect="focus")
    assert "re-analysis of stored votes with effect = 'focus'" in str(again.answer)
    exported = pd.read_csv(again.export("out") / "curves.csv")
    assert set(exported["origin"]) == {"simulated, re-analysis"}
    assert not again.curves.query("arm == 'paper'").equals(results.curves.query("arm == 'paper'"))


def test_a_study_with_nothing_trained_yet_exports_and_reports(sqlite_store):
    gold = [{"name": "published", "accuracy": 0.4}, {"name": "topic", "keep": "relevant.txt"}]
    study = start_study(sqlite_store, crowdclean.load_study(describe_study(gold=gold)))
    live = Results(Snapshot(study))
    assert pd.read_csv(live.export("out") / "curves.csv").empty
    assert "No model has been cleaned yet" in live.report("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "model", [{"ngrams": 2}, {"kind": "svm", "features": "counts"}, {"kind": "naive-bayes"}]
)
def test_several_out_of_domain_sets_and_three_classes_go_through_to_the_report(model):
    recipes = [f"flour yeast oven{number} the" for number in range(10)]
    third_class = pd.DataFrame({"text": recipes, "label": "baking"})
    ood = {
        "web": make_posts(20, 3, shortcuts_hold=False),
        "only sport": make_posts(20, 4).query("label == 'sport'"),
    }
    data = {"train": pd.concat([make_posts(40, 1), third_class]), "ood": ood}
    gold = [{"name": "published", "accuracy": {"web": 0.5, "test": 1}}]
    study = describe_study({"effect": "focus"}, data=data, model=model, gold=gold)

    results = crowdclean.simulate(study, jobs=1)

    metrics = results.curves.groupby("split")["metric"].agg(set)
    assert metrics["web"] - metrics["only sport"] == {"auc"}
    assert "out of domain (web)" in results.answer.headline
    assert "Out of domain (only sport)" in results.report("report.html").read_text(encoding="utf-8")
    assert len(pd.read_csv(results.export("out") / "gold.csv")) == 2
