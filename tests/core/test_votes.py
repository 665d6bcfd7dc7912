from crowdclean.core.votes import Decisions


def test_a_veto_is_final_and_a_keep_is_not():
    first = Decisions().extend({"aa": 1, "bb": 0})
    second = first.extend({"aa": 0, "bb": 1})
    assert second.vetoed == ["aa", "bb"]


def test_a_belief_of_one_half_keeps_the_feature():
    decisions = Decisions().extend({"moon": 0.5, "monday": 0.49, "comet": 1})
    assert decisions.kept == ["comet", "moon"]
    assert decisions.vetoed == ["monday"]


def test_features_that_are_voted_on_twice_are_remembered():
    first = Decisions().extend({"aa": 1, "bb": 1})
    second = first.extend({"bb": 1, "cc": 1})
    third = second.extend({"aa": 1})
    assert first.asked_again == ()
    assert second.asked_again == ("bb",)
    assert third.asked_again == ("aa", "bb")
