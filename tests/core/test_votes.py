import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdclean.core.votes import MARK_EVIDENCE as MARK
from crowdclean.core.votes import Decisions, Vote, select_opinions


def extend(rounds, *, can_endorse):
    decisions = Decisions()
    for evidence in rounds:
        decisions = decisions.extend(evidence, can_endorse=can_endorse)
    return decisions


def test_with_two_answers_a_kept_word_can_be_vetoed_later_but_a_veto_is_final():
    decisions = extend([{"aa": 9, "bb": -1}, {"aa": -1, "bb": 9}], can_endorse=False)
    assert decisions.vetoed == ["aa", "bb"]


def test_with_two_answers_a_tie_keeps_the_feature():
    decisions = Decisions().extend({"moon": 0, "monday": -0.01, "comet": 1})
    assert (decisions.kept, decisions.vetoed) == (["comet", "moon"], ["monday"])


def test_with_three_answers_an_unmarked_word_is_neither_kept_nor_vetoed():
    decisions = extend([{"the": 0, "moon": MARK}, {"the": 0, "moon": 0}], can_endorse=True)
    assert decisions == Decisions({"moon": MARK}, {"moon": 1, "the": 2})


@pytest.mark.parametrize("slip", [MARK, -MARK])
def test_with_three_answers_one_slip_is_undone_and_then_outvoted(slip):
    rounds = [{"good": slip}, {"good": -slip}, {"good": -slip}]
    assert extend(rounds[:2], can_endorse=True).evidence == {}
    assert extend(rounds, can_endorse=True).evidence == {"good": -slip}


@given(st.lists(st.dictionaries(st.sampled_from("abc"), st.sampled_from([-MARK, 0, MARK]))))
@settings(derandomize=True, max_examples=50)
def test_with_three_answers_the_order_of_the_rounds_does_not_matter(rounds):
    forwards = extend(rounds, can_endorse=True)
    assert forwards.evidence == extend(rounds[::-1], can_endorse=True).evidence


def test_only_an_endorsement_speaks_for_a_word_where_workers_can_endorse():
    votes = [Vote("a", "moon", "endorse"), Vote("a", "the", "keep"), Vote("a", "monday", "veto")]
    assert select_opinions(votes, can_endorse=True) == [Vote("a", "moon", "keep"), votes[2]]
    assert select_opinions(votes[1:], can_endorse=False) == votes[1:]
