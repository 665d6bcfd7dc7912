from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from crowdclean.analysis.cleaned import (
    find_consensus,
    rebuild,
    tabulate_consensus,
    tabulate_weights,
)
from crowdclean.core.errors import NotFoundError
from crowdclean.core.votes import KEEP_EVIDENCE, MARK_EVIDENCE
from crowdclean.models.effects.weighting import Weighting
from crowdclean.report.results import Results
from crowdclean.runner.start import restore_study
from crowdclean.study.prepared import PreparedStudy
from tests.support.hand_built import OOD_LABELS, TEST_LABELS, HandBuilt, list_rows, make_documents
from tests.support.studies import RELEVANT, make_posts


@pytest.fixture(scope="module")
def prepared(example):
    return PreparedStudy(restore_study(example.study))


def find_features(model, source):
    weights = tabulate_weights(model)
    return set(weights[weights["source"] == source]["feature"])


def test_each_first_round_path_has_one_vote_in_the_consensus(example):
    assert find_consensus(example, "crowd").evidence == {
        "alpha": -2 * MARK_EVIDENCE,
        "moon": KEEP_EVIDENCE,  # The two last models on path 1 disagree, and path 2 keeps it.
        "north": -2 * MARK_EVIDENCE,
        "omega": 0,  # Two of three models veto it, but both are on path 1.
        "puck": 0,
        "the": KEEP_EVIDENCE,
    }


def test_a_model_whose_workers_tied_counts_as_keeping_the_word(example):
    assert "omega" in find_consensus(example, "alone").kept


@pytest.mark.parametrize(
    ("name", "vetoed"),
    [
        (None, {"alpha", "north"}),
        ("alone", {"alpha"}),
        ("crowd/1.2", {"alpha", "moon", "north", "omega"}),
        ("uncleaned", set()),
    ],
)
def test_a_name_gives_the_model_with_those_vetoes(example, prepared, name, vetoed):
    assert find_features(rebuild(example, prepared, name), "vetoed") == vetoed


def test_a_gold_standard_removes_what_is_not_on_its_list(example, prepared):
    model = rebuild(example, prepared, "topic")
    assert find_features(model, "unjudged") == set(RELEVANT)
    assert find_features(model, "removed") == set(model.learner.features) - set(RELEVANT)


def test_a_model_that_is_not_trained_cannot_be_rebuilt(example, prepared):
    with pytest.raises(NotFoundError, match=r"no trained model 'crowd/2\.2'"):
        rebuild(example, prepared, "crowd/2.2")


def test_weights_come_heaviest_first_with_their_source(example, prepared):
    model = rebuild(example, prepared, "alone")  # It vetoes "alpha", and keeps "moon".
    chosen = {"alpha": 0, "moon": 1, "comet": 0.25, "about": 0, "rink": 1}
    weights = np.array([chosen.get(feature, 1) for feature in model.learner.features])
    table = tabulate_weights(replace(model, weighting=Weighting(weights)))
    assert list_rows(table[table["feature"].isin(chosen)]) == [
        ("moon", 1, "kept"),
        ("rink", 1, "unjudged"),
        ("comet", 0.25, "inferred"),
        ("about", 0, "removed"),
        ("alpha", 0, "vetoed"),
    ]


def test_consensus_scores_are_scikit_learns_for_its_pipeline(example, prepared):
    models = {arm: rebuild(example, prepared, arm) for arm in ("crowd", "alone")}
    values = tabulate_consensus(prepared, models).set_index(["arm", "split", "metric"])["value"]
    for arm, model in models.items():
        for split, labels in {"test": TEST_LABELS, "ood": OOD_LABELS}.items():
            documents = make_documents(labels)
            truth = documents["label"]
            predicted = model.pipeline.predict(documents["text"])
            macro_f1 = metrics.f1_score(truth, predicted, average="macro")
            assert values[arm, split, "macro_f1"] == pytest.approx(macro_f1)
            assert values[arm, split, "accuracy"] == pytest.approx((truth == predicted).mean())


def test_a_simulated_consensus_outvotes_single_mistakes(simulated):
    judged = simulated.weights("ours").query("source in ('endorsed', 'vetoed')")
    assert len(judged) > 10
    assert judged["feature"].isin(RELEVANT).equals(judged["source"] == "endorsed")

    posts = make_posts(30, 3, shortcuts_hold=False)
    predicted = simulated.predict(posts["text"], "ours")["predicted"]
    recorded = simulated.consensus.set_index(["arm", "split", "metric"])["value"]
    assert (predicted == posts["label"]).mean() == recorded["ours", "ood", "accuracy"] == 1
    assert list(simulated.explain("alpha puck", "ours")[0].weights) == ["puck"]


@pytest.mark.parametrize(
    ("name", "sources"),
    [
        ("three/1.1", ["vetoed", "unmarked", "vetoed", "unmarked", "endorsed", "unmarked"]),
        (None, ["vetoed", "endorsed", "vetoed", "endorsed", "endorsed", "unmarked"]),
        ("two", ["vetoed", "kept", "unjudged", "vetoed", "kept", "unjudged"]),
        ("uncleaned", ["unjudged"] * 6),
    ],
)
def test_weights_tell_endorsed_words_from_unmarked_ones(marked, name, sources):
    found = Results(marked).weights(name).set_index("feature")["source"]
    assert found[["alpha", "moon", "north", "omega", "puck", "the"]].tolist() == sources


def test_a_tie_between_paths_leaves_a_word_unmarked(sqlite_store):
    built = HandBuilt(sqlite_store, {"branches": [2], "marks": "both"})
    built.train("crowd/0", OOD_LABELS)
    built.mark("crowd/1", veto=["alpha", "moon"], endorse=["puck"])
    built.mark("crowd/2", endorse=["moon"])
    built.train("crowd/1", OOD_LABELS)
    built.train("crowd/2", OOD_LABELS)
    consensus = find_consensus(built.take_snapshot(), "crowd")
    assert consensus.evidence == {"alpha": -MARK_EVIDENCE, "puck": MARK_EVIDENCE}
    assert consensus.unmarked == ["moon", "omega"]
