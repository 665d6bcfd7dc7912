"""Simulated crowds clean models of photos. A cell has the accuracy out of domain / in domain."""

from collections import defaultdict

import pandas as pd

import crowdclean
from benchmarks.common import DATA

SETS = ("husky_wolf", "cat_dog_grass")
ARMS = {
    "remove": {},
    "focus": {"effect": "focus"},
    "focus, fresh pick": {"effect": "focus", "pick": "fresh"},
}
SEEDS = range(3)


def run():
    """Yield a row for each reference and arm, with a column for each data set."""
    rows = defaultdict(dict)
    for data_set in SETS:
        runs = [crowdclean.simulate(describe(data_set, ARMS, seed)) for seed in SEEDS]
        curves = pd.concat(results.curves for results in runs).rename(columns={"mean": "value"})
        rows["uncleaned"][data_set] = _write_cell(curves.query("round == 0"))
        for name, scores in runs[0].baselines.groupby("name", sort=False):
            rows[f"no crowd: {name}"][data_set] = _write_cell(scores)
        rows["gold: the concepts inside the masks"][data_set] = _write_cell(runs[0].gold)
        for (arm, number), scores in curves.query("round > 0").groupby(["arm", "round"]):
            rows[f"{arm}, round {number}"][data_set] = _write_cell(scores)
    for name, cells in rows.items():
        yield {"simulated": name, **cells}


def describe(data_set, arms, seed=0):
    """Return a study of ten chains of three workers, who judge by the masks with 10% error."""
    folder = DATA / data_set
    return {
        "name": data_set,
        "seed": seed,
        "data": {"images": True} | {split: folder / split for split in ("train", "test", "ood")},
        "gold": [{"name": "masks", "masks": folder / "masks"}],
        "arm": [{"name": name, "branches": [10, 1, 1], **keys} for name, keys in arms.items()],
        "simulate": {"masks": folder / "masks", "error": 0.1},
    }


def _write_cell(table):
    accuracy = 100 * table.query("metric == 'accuracy'").groupby("split")["value"].mean()
    return f"{accuracy['ood']:.1f} / {accuracy['test']:.1f}"
