import contextlib

import pandas as pd
import pytest

import crowdclean
from crowdclean.core.errors import NotFoundError
from crowdclean.report.model_sections import describe_models
from tests.support.simulations import GOLD, assert_same, simulate
from tests.support.studies import describe_study, make_posts

# This model is held so tightly that it gives the commonest class, whatever it is trained on.
TIMID = {"ngrams": 2, "params": {"C": 1e-6, "class_weight": None}}
SHAPE = {"branches": [2], "explainer": "contributions"}
ARMS = [{"name": "timid", "model": TIMID, **SHAPE}, {"name": "usual", **SHAPE}]
DATA = {"train": make_posts(41, 1)}


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    """The study with both arms, and each arm as a study of its own."""
    with contextlib.chdir(tmp_path_factory.mktemp("arm-models")):
        return {
            "both": simulate(ARMS, data=DATA, gold=GOLD),
            "timid": simulate({"name": "timid", **SHAPE}, data=DATA, model=TIMID),
            "usual": simulate({"name": "usual", **SHAPE}, data=DATA, gold=GOLD),
        }


def select(table, arm, columns):
    return table[table["arm"] == arm][columns].reset_index(drop=True)


@pytest.mark.parametrize("arm", ["timid", "usual"])
def test_arm_scores_and_predicts_as_in_a_study_with_only_its_model(studies, arm):
    both, alone = studies["both"], studies[arm]
    for table, columns in [("curves", ["round", "metric", "mean"]), ("consensus", ["value"])]:
        expected = select(getattr(alone, table), arm, columns)
        pd.testing.assert_frame_equal(select(getattr(both, table), arm, columns), expected)
    for model in (arm, f"{arm}/0"):
        assert both.predict("rocket omega", model).equals(alone.predict("rocket omega", model))


@pytest.mark.parametrize("arm", ["timid", "usual"])
def test_arm_is_set_against_its_own_start_and_threshold_reset(studies, arm):
    both, alone = studies["both"], studies[arm]
    query = "kind in ['start', 'baseline']"
    columns = ["kind", "split", "metric", "difference", "primary"]
    found = both.comparisons.query(query)
    expected = select(alone.comparisons.query(query), arm, columns)
    pd.testing.assert_frame_equal(select(found, arm, columns), expected)
    against = set(select(found, arm, "against"))
    assert against == {"uncleaned", f"threshold reset ({arm})"}


@pytest.mark.parametrize("arm", ["timid", "usual"])
def test_models_page_looks_back_to_its_arms_round_0(studies, arm):
    def describe(results):
        model = results.snapshot.find_model(f"{arm}/1")
        (section,) = describe_models(results.snapshot, [model])
        return section.uncleaned_top_features, section.summary.examples

    assert describe(studies["both"]) == describe(studies[arm])


def test_answer_gives_each_start_and_each_threshold_reset(studies):
    answer = studies["both"].answer
    assert "from 0.0% to 100.0% with “usual”, and from 50.0% to 50.0% with “timid”" in str(answer)
    assert "“threshold reset (usual)” scores 0.0%: “usual” beat it." in answer.headline
    assert "“threshold reset (timid)” scores" in answer.headline
    assert studies["both"].gold.equals(studies["usual"].gold)


def test_uncleaned_names_no_model_if_there_are_several(studies):
    with pytest.raises(NotFoundError, match="Name 'usual/0' or 'timid/0'"):
        studies["both"].predict("rocket", "uncleaned")


def test_replay_uses_each_arms_model(studies):
    assert_same(studies["both"], studies["both"].replay(jobs=1))


def test_check_scores_each_model():
    result = crowdclean.check(describe_study(ARMS, data=DATA, gold=GOLD))
    text = "\n".join(finding.text for finding in result.steps["Does it suit the question?"])
    assert "“usual”: Round 0 out of domain: accuracy 0.0%" in text
    assert "“timid”: Round 0 out of domain: accuracy 50.0%" in text
    assert "“topic”, with the model of “usual”, out of domain" in text


def test_caveats_say_which_comparisons_are_between_different_models(studies):
    caveats = " ".join(studies["both"].answer.caveats)
    assert "models differ in ngrams and params" in caveats
    assert "Gold standards are trained with the model of “usual” alone." in caveats
    assert "The uncleaned model of “timid” calls 100% of documents" in caveats
    assert "models differ" not in str(studies["usual"].answer)
