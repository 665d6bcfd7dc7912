"""Small simulated studies, and comparing their results."""

import contextlib

import pandas as pd

import crowdclean
from tests.support.studies import describe_study

GOLD = [{"name": "topic", "keep": "relevant.txt"}]
MIXED = [
    {"name": "paper"},
    {"name": "random", "pick": "random", "control": "random-vetoes"},
    {"name": "ours", "pick": "fresh", "effect": "focus", "aggregate": "dawid-skene", "workers": 3},
]
NOISY = {"error": 0.1, "spammers": 0.2, "dropouts": 0.2, "skill_spread": 0.5, "misjudged": 0.05}


def simulate(arm=None, **sections):
    """Simulate the study of `describe_study` in this process, and return its results."""
    return crowdclean.simulate(describe_study(arm, **sections), jobs=1)


def assert_same(first, second, tables=("curves", "models", "votes", "scores")):
    """Assert that two results hold exactly the same tables."""
    for name in tables:
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)


def simulate_two_arms(folder):
    """Return a finished study in this folder, with a quoted gold standard and a trained one."""
    ours = {"pick": "fresh", "effect": "focus", "aggregate": "dawid-skene", "workers": 3}
    arms = [
        {"name": "paper", "branches": [5, 1, 1]},
        {"name": "ours", "branches": [5, 1, 1], **ours},
    ]
    gold = [{"name": "published", "accuracy": 0.4}, *GOLD]
    with contextlib.chdir(folder):
        return simulate(arms, gold=gold, simulate={"error": 0.05})
