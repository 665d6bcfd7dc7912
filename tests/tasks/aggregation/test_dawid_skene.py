import numpy as np
import pandas as pd
import pytest

from crowdclean import aggregate
from crowdclean.tasks.aggregation import dawid_skene
from crowdclean.tasks.aggregation.ballots import count_ballots


def simulate_votes(accuracies, n_items, n_votes):
    """Return the votes of workers with these accuracies, and each item's true label."""
    rng = np.random.default_rng(0)
    truth = (rng.random(n_items) < 0.3).astype(int)
    voters = [rng.choice(len(accuracies), n_votes, replace=False) for _ in truth]
    workers = np.ravel(voters)
    items = np.arange(n_items).repeat(n_votes)
    is_wrong = rng.random(len(items)) > np.array(accuracies)[workers]
    labels = truth[items] ^ is_wrong
    return pd.DataFrame({"task": items, "worker": workers, "label": labels}), truth


def measure_accuracy(method, votes, truth):
    return (aggregate(votes, method) == truth).mean()


def test_it_sees_through_spammers():
    votes, truth = simulate_votes([0.9] * 5 + [0.5] * 5, n_items=2000, n_votes=5)
    majority = measure_accuracy("majority", votes, truth)
    assert measure_accuracy("dawid-skene", votes, truth) > majority + 0.05


@pytest.mark.parametrize("n_workers", [3, 30, 300])
def test_it_is_no_worse_than_the_majority_with_three_equal_votes(n_workers):
    votes, truth = simulate_votes([0.9] * n_workers, n_items=3000, n_votes=3)
    majority = measure_accuracy("majority", votes, truth)
    assert measure_accuracy("dawid-skene", votes, truth) >= majority - 0.003


@pytest.mark.parametrize("share_kept", [0.03, 0.25, 0.9])
def test_it_follows_the_only_vote_on_a_word(share_kept):
    is_kept = np.random.default_rng(0).random(1000) < share_kept
    labels = np.where(is_kept, "keep", "veto")
    votes = pd.DataFrame({"task": range(1000), "worker": np.arange(1000) // 100, "label": labels})
    assert aggregate(votes, "dawid-skene").tolist() == labels.tolist()


def test_it_recovers_the_confusion_of_a_worker_who_leans_to_one_label():
    rng = np.random.default_rng(0)
    truth = np.arange(2000) % 2
    # The last worker calls 40% of the 0s a 1, and never the other way round.
    leaning = truth | (rng.random(2000) < 0.4)
    labels = np.concatenate([truth, truth, truth, leaning])
    items = np.tile(np.arange(2000), 4)
    workers = np.arange(4).repeat(2000)

    ballots = count_ballots(items, workers, labels, n_workers=4, n_labels=2)
    confusion, prevalence = dawid_skene.learn(ballots)
    np.testing.assert_allclose(confusion[3], [[0.6, 0], [0.4, 1]], atol=0.03)
    np.testing.assert_allclose(prevalence, [0.45, 0.55], atol=0.01)
