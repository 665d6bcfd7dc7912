import numpy as np
import pytest

from crowdclean.core.votes import MARK_EVIDENCE as MARK
from crowdclean.core.votes import Decisions
from crowdclean.models.effects import EFFECTS

TOPICAL = [f"topic{number}" for number in range(10)]
OTHERS = [f"other{number}" for number in range(10)]
SOUND = dict.fromkeys(TOPICAL[:8], MARK) | dict.fromkeys(OTHERS[:8], -MARK)


def describe(features):
    return [np.array([[2.0 if "topic" in feature else -2.0] for feature in features])]


def weigh(evidence, effect="focus", n_undecided=None):
    features = TOPICAL + OTHERS
    decisions = Decisions(evidence, n_undecided or {})
    weighting = EFFECTS[effect](features, decisions, lambda: describe(features))
    return weighting, dict(zip(features, weighting.weights, strict=True))


def test_votes_spread_to_like_words_and_only_a_veto_removes_one():
    _, weights = weigh(SOUND)
    assert weights["topic0"] > weights["topic9"] > 0.9
    assert (weights["other9"], weights["other0"]) == (0.1, 0)


def test_a_word_that_was_left_unmarked_weighs_as_one_that_was_never_shown():
    assert weigh(SOUND, n_undecided={"other9": 3})[1] == weigh(SOUND)[1]


def test_one_odd_endorsement_counts_for_little_until_others_repeat_it():
    _, once = weigh(SOUND | {"other9": MARK})
    _, often = weigh(SOUND | {"other9": 5 * MARK})
    assert once["other9"] < 0.2
    assert often["other9"] > 0.9


@pytest.mark.parametrize("evidence", [{}, {"other0": -MARK}, {"topic0": MARK}])
def test_with_marks_on_one_side_only_focus_is_removal(evidence):
    assert weigh(evidence)[1] == weigh(evidence, "remove")[1]


@pytest.mark.parametrize(("effect", "expected"), [("focus", [1, 0.1, 0]), ("remove", [1, 1, 0])])
def test_words_that_training_never_saw_get_a_weight_and_can_be_vetoed(effect, expected):
    weighting, _ = weigh(SOUND | {"topic, vetoed": -MARK}, effect)
    unseen = ["new topic", "new", "topic, vetoed"]
    assert weighting.weigh_unseen(unseen, describe(unseen)) == pytest.approx(expected, abs=0.03)
