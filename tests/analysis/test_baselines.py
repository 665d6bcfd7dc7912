import shutil

import numpy as np
import pandas as pd
import pytest

import crowdclean
from crowdclean.analysis.baselines import score_baselines, tabulate_baselines
from crowdclean.analysis.conclusion import write_conclusion
from crowdclean.rounds.job import JobResult
from tests.support.encoder import write_encoder
from tests.support.hand_built import HandBuilt, list_rows, make_documents
from tests.support.studies import describe_study, make_posts

# A model that calls every document sport, with these probabilities.
BIASED = np.array([0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9])


def build_biased_study(store, labels, **sections):
    built = HandBuilt(store, labels=labels, **sections)
    built.train("crowd/0", "s" * len(labels))
    snapshot = built.take_snapshot()
    root = snapshot.uncleaned.id
    probabilities = {"ood": np.column_stack([1 - BIASED, BIASED])}
    with built.study.write() as transaction:
        probabilities["test"] = snapshot.read_probabilities("test")[root]
        result = JobResult(scores=snapshot.scores[root], probabilities=probabilities)
        transaction.models.save_result(root, result)
    return built


def describe_study_with_encoder(**sections):
    arm = {"branches": [2], "effect": "focus", "embeddings": write_encoder()}
    return describe_study(arm, **sections)


def test_the_reset_is_scored_by_every_metric_on_every_split(sqlite_store):
    table = tabulate_baselines(build_biased_study(sqlite_store, "aaasaass").take_snapshot())
    assert table.columns.tolist() == ["name", "split", "metric", "value"]
    assert set(list_rows(table, "name", "split")) == {
        ("threshold reset", "test"),
        ("threshold reset", "ood"),
    }
    # It predicts "aaaassss": three of five astro are right, and two of three sport.
    scores = dict(list_rows(table.query("split == 'ood'"), "metric", "value"))
    assert scores == pytest.approx(
        {
            "accuracy": 5 / 8,
            "balanced_accuracy": (3 / 5 + 2 / 3) / 2,
            "macro_f1": (6 / 9 + 4 / 7) / 2,
            "auc": 13 / 15,
            "share:astro": 0.5,
            "share:sport": 0.5,
        }
    )


@pytest.mark.parametrize("labels", ["aaaaaaaa", "aaaassss", "sssssssa"])
def test_the_reset_follows_the_training_shares_and_not_the_scored_labels(sqlite_store, labels):
    train = make_documents("aaas" * 5)
    train["text"] += " the"
    built = build_biased_study(sqlite_store, labels, data={"train": train})
    (is_sport,) = score_baselines(built.take_snapshot(), "ood", "share:sport").values()
    assert is_sport.tolist() == [0, 0, 0, 0, 0, 0, 1, 1]


def test_a_gain_that_a_reset_also_gives_is_not_credited_to_the_crowd(sqlite_store):
    built = build_biased_study(sqlite_store, "aaaassss")
    for name in ("crowd/1", "crowd/2"):
        built.veto(name, [])
        built.train(name, "aaasssss")
        built.veto(f"{name}.1", [])
        built.train(f"{name}.1", "aaasssss")
    conclusion = write_conclusion(built.take_snapshot())
    assert conclusion.headline.endswith(
        "Without a crowd, “threshold reset” scores 100.0%: “crowd” did not beat it."
    )
    assert "12.5 points below “threshold reset”" in conclusion.details[0]


def test_each_baseline_appears_once_its_model_is_trained(sqlite_store):
    built = HandBuilt(sqlite_store, {"effect": "focus", "embeddings": write_encoder()})
    assert tabulate_baselines(built.take_snapshot()).empty

    built.train("crowd/0", "ssssaassaa")
    assert list(score_baselines(built.take_snapshot(), "ood", "accuracy")) == ["threshold reset"]

    built.train("baseline/sentence embeddings", "aaaaaasssa")
    table = tabulate_baselines(built.take_snapshot())
    accuracy = table.query("split == 'ood' and metric == 'accuracy'")
    assert list_rows(accuracy, "name", "value") == [
        ("threshold reset", 0.4),
        ("sentence embeddings", 0.9),
    ]


def test_stored_results_show_the_sentence_baseline_without_the_encoder():
    steps = []
    study = describe_study_with_encoder()
    ran = crowdclean.simulate(study, db="s.db", jobs=1, on_progress=lambda *n: steps.append(n))
    assert steps[-1] == (4, 4)
    exported = pd.read_csv(ran.export("tables") / "baselines.csv")
    assert set(exported["name"]) == {"threshold reset", "sentence embeddings"}
    assert "No crowd: sentence embeddings" in ran.report("report.html").read_text()

    shutil.rmtree("encoder")
    pytest.importorskip("crowdclean.models.embeddings.encoder").load_encoder.cache_clear()
    opened = crowdclean.open_results("tiny", db="s.db")
    pd.testing.assert_frame_equal(opened.baselines, ran.baselines)
    assert "“sentence embeddings” scores" in opened.answer.headline


def test_a_replay_keeps_the_baselines_even_if_it_drops_the_embeddings():
    results = crowdclean.simulate(describe_study_with_encoder(), jobs=1)
    for changes in ({}, {"effect": "remove"}):
        replayed = results.replay(jobs=1, **changes)
        pd.testing.assert_frame_equal(replayed.baselines, results.baselines)


def test_the_check_foretells_the_figures_of_the_study():
    ood = pd.concat([make_posts(10, 4), make_posts(20, 5, shortcuts_hold=False)])
    study = describe_study_with_encoder(data={"ood": ood})
    findings = crowdclean.check(study).steps["Does it suit the question?"]
    table = crowdclean.simulate(study, jobs=1).baselines.query("split == 'ood'")
    for name in ("threshold reset", "sentence embeddings"):
        scores = dict(list_rows(table[table["name"] == name], "metric", "value"))
        figures = f"accuracy {scores['accuracy']:.1%}, AUC {scores['auc']:.3f}"
        assert (f"Without a crowd, “{name}” out of domain: {figures}.", False) in findings


def test_a_trust_study_has_the_table_but_makes_no_claim():
    arm = {"task": "trust", "branches": [1], "compare": ["uncleaned", "topic"]}
    study = describe_study(arm, gold=[{"name": "topic", "keep": "relevant.txt"}])
    results = crowdclean.simulate(study, jobs=1)
    exported = pd.read_csv(results.export("tables") / "baselines.csv")
    assert set(exported["name"]) == {"threshold reset"}
    assert results.comparisons.empty
    assert "threshold" not in str(results.answer)
