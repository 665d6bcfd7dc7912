"""Run whole simulated studies under many seeds, and count the intervals that hold their mean.

A seed draws the pools, the explainers' samples and the workers. So unlike `coverage`, this takes
in everything that is left to chance between the data and the result.
"""

import pandas as pd

import crowdclean
from benchmarks.common import DATA, read
from crowdclean.settings import find_study_file

N_SEEDS = 20


def run():
    """Yield a row for each design."""
    for name, study in list_designs().items():
        estimates = pd.DataFrame([_estimate(study | {"seed": seed}) for seed in range(N_SEEDS)])
        mean = estimates["value"].mean()
        n_covered = ((estimates["low"] <= mean) & (mean <= estimates["high"])).sum()
        yield {
            "simulated design": name,
            "mean": f"{100 * mean:.1f}",
            "range over seeds": f"{100 * estimates['value'].min():.1f} "
            f"to {100 * estimates['value'].max():.1f}",
            "intervals that hold the mean": f"{n_covered} of {N_SEEDS}",
        }


def list_designs():
    """Return the studies by name, as `crowdclean.simulate` takes them."""
    demo = {
        "name": "demo",
        "data": {"dataset": "demo"},
        "simulate": {"relevant": find_study_file("demo").with_name("demo-relevant.txt")},
    }
    religion = {
        "name": "religion",
        "data": {split: read("religion", split) for split in ("train", "test", "ood")},
        "simulate": {"relevant": DATA / "religion/relevant.txt"},
    }
    trust = {
        "gold": [{"name": "cut", "patterns": "^(From|Date):.*"}],
        "arm": [{"name": "trust", "task": "trust", "compare": ["uncleaned", "cut"]}],
    }
    return {
        "demo, trust: share right": demo | trust,
        "religion, pool 60: greedy minus LIME": religion | _set_against_each_other(pool=60),
    }


def _set_against_each_other(pool):
    arms = []
    for explainer in ("lime", "greedy"):
        arms.append({"name": explainer, "explainer": explainer, "branches": [10], "pool": pool})
    return {"arm": arms}


def _estimate(study):
    """Return the study's one figure with its interval."""
    results = crowdclean.simulate(study, jobs=1)
    if "trust" in results.task_tables:
        row = results.task_tables["trust"].iloc[0]
        return {"value": row["share_right"], "low": row["low"], "high": row["high"]}
    row = results.comparisons.query("split == 'ood' and metric == 'accuracy' and kind == 'arm'")
    return row.iloc[0].rename({"difference": "value"})[["value", "low", "high"]].to_dict()
