import pytest

from crowdclean import load_study
from crowdclean.core.errors import SettingsError
from tests.support.studies import describe_study


def load(arm_names, gold_names):
    arms = [{"name": name} for name in arm_names]
    gold = [{"name": name, "accuracy": 0.7} for name in gold_names]
    return load_study(describe_study(arms, gold=gold))


@pytest.mark.parametrize(
    ("arms", "gold", "problem"),
    [
        (["expert"], ["expert"], "the arm 'expert' and the gold standard 'expert'"),
        (["Topic  words "], ["topic words"], "and the gold standard"),
        (["uncleaned"], [], "and the uncleaned model"),
        (["a"], ["Uncleaned"], "and the uncleaned model"),
        (["Threshold reset"], [], "and the baseline"),
        (["a"], ["sentence embeddings"], "and the baseline"),
        (["crowd", "Crowd\u200b"], [], "and the arm 'crowd'"),
        (["a/1.2", "a"], [], "and a model of the arm 'a'"),
        (["a"], ["a/0"], "and a model of the arm 'a'"),
        (["gold"], ["1"], "and a model of the arm 'gold'"),
        (["gold/x"], ["x"], "and the gold standard 'x'"),
        ([" "], [], "blank name"),
    ],
)
def test_a_name_that_would_hide_another_is_refused(arms, gold, problem):
    with pytest.raises(SettingsError, match=problem):
        load(arms, gold)


def test_names_that_hide_nothing_are_allowed():
    assert len(load(["baseline", "gold", "50/50", "a/b"], ["expert"]).settings.arm) == 4
