"""What cleaning gains, beside what can be had without a crowd. All workers are simulated.

Every arm has ten chains of three rounds, and one mark in twenty is flipped.
"""

import random
import tempfile
from pathlib import Path

import crowdclean
from benchmarks.common import DATA, read
from crowdclean.models.embeddings import DEFAULT_ENCODER

# For each data set: where it is trained, where it is scored, and the simulated workers' list.
SETS = {
    "religion": ("religion", ("religion", "ood"), "religion/relevant.txt"),
    "imdb_counterfactual": (
        "imdb_counterfactual",
        ("imdb_counterfactual", "ood"),
        "imdb_counterfactual/relevant.txt",
    ),
    "baseball_hockey": (
        "baseball_hockey",
        ("baseball_hockey", "ood"),
        "baseball_hockey/relevant.txt",
    ),
    "books → kitchen": ("books", ("kitchen", "train"), "amazon_multidomain/books_relevant.txt"),
}

MODELS = {"words": {}, "meaning": {"embeddings": DEFAULT_ENCODER}}
CROWDS = {
    "thorough": {},
    "cautious": {"unsure": 0.5},
    "mixed": {"unsure": 0.5, "unsure_spread": 1},
    "cautious, 30% spammers": {"unsure": 0.5, "spammers": 0.3},
}
_FOCUS = {"pick": "fresh", "effect": "focus"}
ARMS = {
    "remove": {},
    "focus": _FOCUS,
    "focus, two answers": _FOCUS | {"marks": "veto"},
    "control: random vetoes": {"control": "random-vetoes"},
    "control: random explanations": {"explainer": "random"},
    "focus, five workers, majority": _FOCUS | {"workers": 5},
    "focus, five workers, Dawid-Skene": _FOCUS | {"workers": 5, "aggregate": "dawid-skene"},
}

# The studies that are run on each data set: a model, a crowd, and the arms.
STUDIES = [
    ("meaning", "thorough", ["remove", "focus"]),
    ("meaning", "cautious", ["remove", "focus"]),
    ("meaning", "mixed", ["focus"]),
    ("words", "thorough", ["remove", "focus", *list(ARMS)[3:5]]),
    ("words", "cautious", ["remove", "focus", "focus, two answers"]),
    ("words", "cautious, 30% spammers", list(ARMS)[5:]),
]

_WRONG_CLUES = "love life good true question people think time world right know he"


def run():
    """Yield a row for each model, crowd and arm, with a column for each data set."""
    rows = {}
    for data_set in SETS:
        for key, cell in measure(data_set):
            rows.setdefault(key, dict.fromkeys(SETS, ""))[data_set] = cell
    for key, cell in measure_damaged_list():
        rows[key] = dict.fromkeys(SETS, "") | {"religion": cell}
    for (model, crowd, arm), cells in rows.items():
        yield {"model": model, "simulated crowd": crowd, "arm": arm, **cells}


def describe(data_set, model, crowd, arms, word_list=None):
    """Return one study, as `crowdclean.simulate` takes it."""
    home, away, own_list = SETS[data_set]
    word_list = word_list or DATA / own_list
    return {
        "name": home,
        "data": {"train": read(home, "train"), "test": read(home, "test"), "ood": read(*away)},
        "model": MODELS[model],
        "gold": [{"name": "only the listed words", "keep": word_list}],
        "arm": [{"name": arm, "branches": [10, 1, 1], **ARMS[arm]} for arm in arms],
        "simulate": {"relevant": word_list, "error": 0.05, **CROWDS[crowd]},
    }


def measure(data_set):
    """Yield the key and the cell of every row for one data set."""
    for model, crowd, arms in STUDIES:
        results = crowdclean.simulate(describe(data_set, model, crowd, arms))
        uncleaned = results.curves.query("round == 0 and arm == @arms[0]")
        yield (model, "none", "uncleaned"), _write_cell(uncleaned, "mean")
        for name, scores in results.baselines.groupby("name", sort=False):
            yield (model, "none", name), _write_cell(scores, "value")
        yield (model, "none", "gold: only the listed words"), _write_cell(results.gold, "value")
        for arm, scores in results.curves.query("round == 3").groupby("arm", sort=False):
            yield (model, crowd, arm), _write_cell(scores, "mean")


def measure_damaged_list():
    """Yield the cells for religion with a fifth of the list missing, and a dozen wrong words."""
    words = (DATA / SETS["religion"][2]).read_text(encoding="utf-8").split()
    damaged = random.Random(0).sample(words, len(words) * 4 // 5) + _WRONG_CLUES.split()
    with tempfile.TemporaryDirectory() as folder:
        word_list = Path(folder, "damaged.txt")
        word_list.write_text("\n".join(damaged), encoding="utf-8")
        for model in MODELS:
            for crowd in ("thorough", "cautious"):
                study = describe("religion", model, crowd, ["focus"], word_list)
                last_round = crowdclean.simulate(study).curves.query("round == 3")
                yield (model, f"{crowd}, damaged list", "focus"), _write_cell(last_round, "mean")


def _write_cell(table, column):
    """Return the accuracy out of domain, the AUC there in brackets, and the accuracy in domain."""
    scores = table.set_index(["split", "metric"])[column]
    away = 100 * scores["ood", "accuracy"]
    home = 100 * scores["test", "accuracy"]
    return f"{away:.1f} ({scores['ood', 'auc']:.3f}) / {home:.1f}"
