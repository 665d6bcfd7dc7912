"""What each part of the method adds: ten chains of three rounds, simulated, with 10% error."""

from pathlib import Path

import crowdclean
from benchmarks.common import DATA, read

FOCUS = {"pick": "fresh", "effect": "focus"}
MEANING = FOCUS | {"embeddings": "Xenova/all-MiniLM-L6-v2"}
ARMS = {
    "the paper: submodular, remove": {},
    "control: random vetoes": {"control": "random-vetoes"},
    "control: random explanations": {"explainer": "random"},
    "fresh, remove": {"pick": "fresh"},
    "submodular, focus": {"effect": "focus"},
    "fresh, focus, documents unweighed": FOCUS | {"weigh_documents": False},
    "**fresh, focus**": FOCUS,
    "**fresh, focus, embeddings**": MEANING,
}
CROWDS = {
    "five workers, Dawid-Skene": ("dawid-skene", 0.0),
    "the same, 30% spammers": ("dawid-skene", 0.3),
    "the same, by majority": ("majority", 0.3),
}
_SENTIMENT = DATA / "imdb_counterfactual/relevant.txt"
SETS = {  # In domain, out of domain, and the simulated workers' list.
    "religion": ("religion", ("religion", "ood"), DATA / "religion/relevant.txt"),
    "imdb_counterfactual": ("imdb_counterfactual", ("imdb_counterfactual", "ood"), _SENTIMENT),
    "baseball_hockey": (
        "baseball_hockey",
        ("baseball_hockey", "ood"),
        Path(__file__).with_name("baseball-hockey-relevant.txt"),
    ),
    "books → kitchen": ("books", ("kitchen", "train"), _SENTIMENT),
    "kitchen → dvd": ("kitchen", ("dvd", "train"), _SENTIMENT),
}


def describe(name, arms, **crowd):
    """Return the study for one data set."""
    home, away, words = SETS[name]
    return {
        "name": home,
        "data": {"train": read(home, "train"), "test": read(home, "test"), "ood": read(*away)},
        "gold": [{"name": "only the listed words", "keep": words}],
        "arm": [{"name": label, "branches": [10, 1, 1], **arm} for label, arm in arms.items()],
        "simulate": {"relevant": words, "error": 0.1, **crowd},
    }


def run():
    """Yield one row of the table for each arm."""
    columns = {name: dict(_measure(name)) for name in SETS}
    for row in columns["religion"]:
        yield {
            "simulated: out of domain (AUC) / in domain": row,
            **{name: cells[row] for name, cells in columns.items()},
        }


def _measure(name):
    results = crowdclean.simulate(describe(name, ARMS))
    yield (
        "no cleaning",
        _write(results.curves.query("round == 0").drop_duplicates(["split", "metric"])),
    )
    yield from _list_last_rounds(results)
    yield "gold: only the listed words", _write(results.gold.rename(columns={"value": "mean"}))
    for label, (aggregate, spammers) in CROWDS.items():
        arm = FOCUS | {"workers": 5, "aggregate": aggregate}
        yield from _list_last_rounds(
            crowdclean.simulate(describe(name, {label: arm}, spammers=spammers))
        )


def _list_last_rounds(results):
    return (
        (arm, _write(rows))
        for arm, rows in results.curves.query("round == 3").groupby("arm", sort=False)
    )


def _write(rows):
    means = rows.set_index(["split", "metric"])["mean"]
    away, home = 100 * means["ood", "accuracy"], 100 * means["test", "accuracy"]
    return f"{away:.1f} ({means['ood', 'auc']:.3f}) / {home:.1f}"
