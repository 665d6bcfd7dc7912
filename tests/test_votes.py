import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdclean import aggregate
from crowdclean.core.errors import DataError
from crowdclean.core.votes import Decisions, Vote
from crowdclean.tasks.aggregation import AGGREGATIONS, measure_reliability, weigh_votes

VOTES = st.lists(
    st.tuples(st.sampled_from("abc"), st.sampled_from("uvwxy"), st.sampled_from(["keep", "veto"])),
    min_size=1,
)


def simulate_votes(accuracies, n_tasks, n_votes, seed=0):
    rng = np.random.default_rng(seed)
    truth = (rng.random(n_tasks) < 0.3).astype(int)
    workers = np.array([rng.choice(len(accuracies), n_votes, replace=False) for _ in truth]).ravel()
    tasks = np.arange(n_tasks).repeat(n_votes)
    labels = truth[tasks] ^ (rng.random(len(tasks)) > np.array(accuracies)[workers])
    return pd.DataFrame({"task": tasks, "worker": workers, "label": labels}), truth


@pytest.mark.parametrize("method", AGGREGATIONS)
@pytest.mark.parametrize("verdicts", [("keep", "veto"), ("veto", "keep")])
def test_tie_keeps_the_word(method, verdicts):
    votes = [Vote(worker, "moon", verdict) for worker, verdict in zip("ab", verdicts, strict=True)]
    assert Decisions().extend(weigh_votes(votes, votes, method)).kept == ["moon"]
    assert aggregate(
        pd.DataFrame(votes, columns=["worker", "task", "label"]), method
    ).to_dict() == {"moon": "keep"}


@pytest.mark.parametrize("method", AGGREGATIONS)
@given(votes=VOTES, rng=st.randoms())
@settings(derandomize=True, max_examples=40, deadline=None)
def test_shuffled_votes_give_the_same_decisions(method, votes, rng):
    frames = (
        pd.DataFrame(each, columns=["task", "worker", "label"])
        for each in (votes, rng.sample(votes, len(votes)))
    )
    pd.testing.assert_series_equal(*(aggregate(frame, method) for frame in frames))


def test_dawid_skene_sees_through_spammers():
    votes, truth = simulate_votes([0.9] * 5 + [0.5] * 5, 2000, 5)
    assert (aggregate(votes, "dawid-skene") == truth).mean() > (
        aggregate(votes, "majority") == truth
    ).mean() + 0.05


@pytest.mark.parametrize("n_workers", [3, 30, 300])
def test_dawid_skene_is_no_worse_than_majority_with_three_equal_votes(n_workers):
    votes, truth = simulate_votes([0.9] * n_workers, 3000, 3)
    assert (aggregate(votes, "dawid-skene") == truth).mean() >= (
        aggregate(votes, "majority") == truth
    ).mean() - 0.003


@pytest.mark.parametrize("share_kept", [0.03, 0.25, 0.9])
def test_with_one_vote_a_word_dawid_skene_follows_it(share_kept):
    labels = np.where(np.random.default_rng(0).random(1000) < share_kept, "keep", "veto")
    votes = pd.DataFrame({"task": range(1000), "worker": np.arange(1000) // 100, "label": labels})
    assert aggregate(votes, "dawid-skene").tolist() == labels.tolist()


def test_reliability_is_learnt_across_the_arm_but_decisions_stay_on_the_path():
    arm = [
        Vote(w, f"word{n}", "keep" if (n % 2 if w != "spam" else n % 3) else "veto")
        for n in range(60)
        for w in ("a", "b", "spam")
    ]
    own = [Vote("a", "word1", "veto"), Vote("spam", "word1", "keep")]
    assert Decisions().extend(weigh_votes(own, arm, "dawid-skene")).vetoed == ["word1"]
    assert measure_reliability(arm) == pytest.approx({"a": 1, "b": 1, "spam": 0.5}, abs=0.03)


def test_a_veto_is_final_and_a_keep_is_not():
    decisions = Decisions().extend({"aa": 1, "bb": 0}).extend({"aa": 0, "bb": 1})
    assert decisions.vetoed == ["aa", "bb"]


def test_bad_votes_are_named():
    with pytest.raises(DataError, match="no column 'worker'"):
        aggregate(pd.DataFrame({"task": [1], "label": [1]}))
    with pytest.raises(DataError, match="row 1: a cell is empty"):
        aggregate(pd.DataFrame({"task": [1, 1], "worker": ["a", "b"], "label": ["x", None]}))
