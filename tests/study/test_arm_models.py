from pathlib import Path

import pytest

import crowdclean
from crowdclean import load_study
from crowdclean.core.errors import ModelError, SettingsError, StudyError
from crowdclean.core.votes import Decisions
from crowdclean.runner.start import restore_study, start_study
from crowdclean.study.prepared import PreparedStudy
from tests.support.encoder import write_encoder
from tests.support.own_models import write_model
from tests.support.pictures import describe_picture_study
from tests.support.simulations import GOLD
from tests.support.studies import describe_study

TRUST = {"task": "trust", "branches": [1], "compare": ["uncleaned", "topic"]}


def describe(model, own=None, **sections):
    return describe_study([{"name": "a"}, {"name": "b", "model": model, **(own or {})}], **sections)


def train(prepared, arm):
    return prepared.train(prepared.settings.get_arm(arm), Decisions())


def test_arms_with_one_model_share_its_encoded_documents():
    arms = [
        {"name": "a", "model": {"kind": "naive-bayes"}},
        {"name": "b"},
        {"name": "c", "model": {"kind": "logistic"}},
        {"name": "d", "model": {"kind": "naive-bayes", "ngrams": 1}},
    ]
    prepared = PreparedStudy(load_study(describe_study(arms)))
    a, b, c, d = (train(prepared, name).learner for name in "abcd")
    assert a is d
    assert b is c is prepared.learner
    assert a is not b


def test_first_arms_model_is_the_main_one_if_no_arm_has_the_studys():
    arms = [{"name": kind, "model": {"kind": kind}} for kind in ("naive-bayes", "svm")]
    prepared = PreparedStudy(load_study(describe_study(arms, gold=GOLD)))
    assert "NB" in repr(prepared.train_gold("topic").pipeline)


def test_one_arm_can_read_meaning_and_gives_the_study_its_baseline():
    write_encoder()
    prepared = PreparedStudy(load_study(describe({"embeddings": "encoder"})))
    assert prepared.settings.encoder == "encoder"
    assert "Meaning" in repr(train(prepared, "b").pipeline)
    assert "Meaning" not in repr(train(prepared, "a").pipeline)


def test_arms_own_code_is_frozen_and_may_read_raw_text(sqlite_store):
    given = describe(write_model(inner="make_pipeline(CountVectorizer(), LogisticRegression())"))
    stored = start_study(sqlite_store, load_study(given))
    write_model()
    with pytest.raises(StudyError, match="the code of the module 'model' differs"):
        start_study(sqlite_store, load_study(given))

    Path("model.py").unlink()
    prepared = PreparedStudy(restore_study(stored))
    assert "CountVectorizer" in repr(train(prepared, "b").pipeline[-1][-1].inner_)
    assert "Own" not in repr(train(prepared, "a").pipeline)


def test_check_meets_the_fault_of_an_arms_own_model():
    with pytest.raises(ModelError, match=r"arm 'b': .*broken"):
        crowdclean.check(describe(write_model(after_fit="raise ValueError('broken')")))


@pytest.mark.parametrize(
    ("model", "own", "message"),
    [
        ({"params": {"depth": 1}}, {}, "arm 'b': model.params: logistic has no 'depth'"),
        ({"kind": "svm"}, {"explainer": "tree-path"}, "arm 'b': .*needs a decision tree"),
        ({"embeddings": "e"}, {"effect": "focus", "embeddings": "f"}, "other embeddings"),
    ],
)
def test_arm_is_checked_against_its_own_model(model, own, message):
    with pytest.raises(SettingsError, match=message):
        load_study(describe(model, own))


def test_explainer_needs_to_suit_only_its_own_arms_model():
    study = load_study(describe({"kind": "forest"}, {"explainer": "tree-path"}))
    assert study.settings.for_arm("b").model.kind == "forest"


def test_arms_that_show_gold_standards_must_share_a_model():
    arms = [{"name": "a", **TRUST}, {"name": "b", "model": {"kind": "svm"}, **TRUST}]
    with pytest.raises(SettingsError, match="Give all arms the same model"):
        load_study(describe_study(arms, gold=GOLD))


def test_another_network_in_one_arm_is_refused():
    with pytest.raises(SettingsError, match="all arms share the kinds of region"):
        load_study(describe_picture_study({"model": {"embeddings": "other/network"}}))


def test_sweep_trains_each_arms_model():
    timid = {"params": {"C": 1e-9, "class_weight": {"astro": 9, "sport": 1}}}
    given = describe(timid, {"branches": [2]})
    given["arm"][0]["branches"] = [2]
    runs = crowdclean.sweep(given, {"documents": [2]}, seeds=1, jobs=1).runs
    assert runs.query("round == 0")["accuracy"].tolist() == [0, 0.5]
