import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdclean import aggregate
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.votes import Decisions, Vote
from crowdclean.tasks.aggregation import AGGREGATIONS, weigh_votes

VOTES = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from("uvwxy"), st.sampled_from(["keep", "veto"])),
    min_size=1,
    unique_by=lambda vote: vote[:2],
)


def make_frame(rows):
    return pd.DataFrame(rows, columns=["task", "worker", "label"])


@pytest.mark.parametrize("method", AGGREGATIONS)
@pytest.mark.parametrize("marks", [("keep", "veto"), ("veto", "keep")])
def test_tie_keeps_the_word(method, marks):
    votes = [Vote("a", "moon", marks[0]), Vote("b", "moon", marks[1])]
    evidence = weigh_votes(votes, votes, method)
    assert Decisions().extend(evidence).kept == ["moon"]

    frame = pd.DataFrame(votes, columns=["worker", "task", "label"])
    assert aggregate(frame, method).to_dict() == {"moon": "keep"}


@pytest.mark.parametrize("method", AGGREGATIONS)
@given(votes=VOTES, rng=st.randoms())
@settings(derandomize=True, max_examples=40, deadline=None)
def test_shuffled_votes_give_the_same_decisions(method, votes, rng):
    shuffled = rng.sample(votes, len(votes))
    pd.testing.assert_series_equal(
        aggregate(make_frame(votes), method), aggregate(make_frame(shuffled), method)
    )


def test_with_two_answers_a_veto_is_one_mark_and_a_keep_counts_for_little():
    votes = [Vote(worker, "moon", "keep") for worker in "abc"]
    votes += [Vote("d", "moon", "veto"), Vote("a", "monday", "veto"), Vote("b", "monday", "veto")]
    expected = {"monday": -math.log(4), "moon": 2 * math.log(1.5)}
    assert weigh_votes(votes, [], "majority") == pytest.approx(expected, abs=1e-5)


def test_with_three_answers_only_marks_are_evidence():
    marks = {
        "moon": ["endorse", "keep", "keep"],
        "monday": ["veto", "keep", "keep"],
        "orbit": ["endorse", "endorse", "endorse"],
        "sky": ["endorse", "veto", "keep"],
        "the": ["keep", "keep", "keep"],
    }
    votes = []
    for word, given_marks in marks.items():
        votes += map(Vote, "abc", [word] * 3, given_marks)
    in_marks = {"moon": 1, "monday": -1, "orbit": 3, "sky": 0, "the": 0}
    expected = {word: n_marks * math.log(4) for word, n_marks in in_marks.items()}
    assert weigh_votes(votes, [], "majority", can_endorse=True) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("method", AGGREGATIONS)
def test_a_task_in_which_nothing_was_marked_decides_nothing(method):
    votes = [Vote("a", "moon", "keep")]
    assert weigh_votes(votes, votes, method, can_endorse=True) == {"moon": 0}


def test_dawid_skene_hardly_counts_a_spammers_marks_and_never_turns_a_mark_round():
    arm_votes = []
    for number in range(60):
        truth, opposite = [("endorse", "veto"), ("veto", "endorse")][number % 2]
        guess = "endorse" if number % 3 else "veto"
        marks = [truth, truth, truth, guess, opposite]
        arm_votes += map(Vote, ["a", "b", "c", "spam", "backwards"], [f"w{number}"] * 5, marks)
    own = [Vote("a", "x", "endorse"), Vote("spam", "y", "veto"), Vote("backwards", "z", "veto")]
    evidence = weigh_votes(own, arm_votes, "dawid-skene", can_endorse=True)
    assert evidence == pytest.approx({"x": math.log(4), "y": 0, "z": 0}, abs=0.15)


def test_reliability_is_learnt_across_the_arm_but_decisions_stay_on_the_path():
    arm_votes = []
    for number in range(60):
        truth = "keep" if number % 2 else "veto"
        guess = "keep" if number % 3 else "veto"
        word = f"word{number}"
        arm_votes += [Vote("a", word, truth), Vote("b", word, truth), Vote("spam", word, guess)]
    own_votes = [Vote("a", "word1", "veto"), Vote("spam", "word1", "keep")]

    evidence = weigh_votes(own_votes, arm_votes, "dawid-skene")
    assert Decisions().extend(evidence).vetoed == ["word1"]


@pytest.mark.parametrize("method", AGGREGATIONS)
def test_no_votes_give_no_decisions(method):
    assert aggregate(make_frame([]), method).empty
    assert weigh_votes([], [], method) == {}


@pytest.mark.parametrize("method", AGGREGATIONS)
def test_a_repeated_row_is_one_vote(method):
    rows = [("moon", "ann", "veto")] * 3 + [("moon", "bob", "keep"), ("moon", "cy", "keep")]
    assert aggregate(make_frame(rows), method).to_dict() == {"moon": "keep"}


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_worker_who_gives_one_item_two_labels_is_refused(dtype):
    rows = [("moon", "ann", "veto"), ("sun", "ann", "keep"), ("moon", "ann", "veto")]
    frame = make_frame([*rows, ("moon", "bob", "keep"), ("moon", "ann", "keep")]).astype(dtype)
    message = "rows 0 and 4: the worker 'ann' labels 'moon' both 'veto' and 'keep'"
    with pytest.raises(DataError, match=message):
        aggregate(frame)


def test_items_that_nobody_else_saw_earn_a_worker_no_weight():
    rows = []
    for number in range(30):
        truth = "keep" if number % 2 else "veto"
        slip = "keep" if number % 10 == 0 else truth
        rows += [(number, "ann", truth), (number, "bob", slip), (number, "cy", truth)]
    rows += [(100, "ann", "keep"), (100, "spam", "veto")]
    alone = [(number, "spam", "veto") for number in range(1000, 3000)]
    assert aggregate(make_frame(rows), "dawid-skene")[100] == "keep"
    assert aggregate(make_frame(rows + alone), "dawid-skene")[100] == "keep"


def test_without_shared_words_dawid_skene_counts_marks_as_the_majority_does():
    votes = [Vote("a", "moon", "endorse"), Vote("b", "monday", "veto")]
    by_majority = weigh_votes(votes, votes, "majority", can_endorse=True)
    assert weigh_votes(votes, votes, "dawid-skene", can_endorse=True) == by_majority


def test_bad_votes_are_named():
    with pytest.raises(DataError, match="no column 'worker'"):
        aggregate(pd.DataFrame({"task": [1], "label": [1]}))
    with pytest.raises(DataError, match="row 1: a cell is empty"):
        aggregate(make_frame([(1, "a", "x"), (1, "b", None)]))
    with pytest.raises(SettingsError, match="Did you mean 'majority'"):
        aggregate(make_frame([(1, "a", "x")]), "majorty")
