"""Small studies, and workers who go through the runner."""

import json
import random
from pathlib import Path

import pandas as pd

from crowdclean import load_study, runner
from crowdclean.runner.executors import InlineExecutor
from crowdclean.runner.start import start_study
from crowdclean.runner.trainer import Trainer

TOPICS = {"astro": ["rocket", "orbit", "moon", "comet"], "sport": ["puck", "rink", "goal", "skate"]}
SHORTCUTS = {"astro": ["alpha", "monday", "north"], "sport": ["omega", "friday", "south"]}
RELEVANT = TOPICS["astro"] + TOPICS["sport"]
FILLER = ["the", "and", "with", "about", "after", "some", "very", "quite", "again", "today"]
_OTHER_CLASS = {"astro": "sport", "sport": "astro"}


class Clock:
    """Time that stands still until a test moves it."""

    def __init__(self):
        self.now = 1_000_000.0

    def __call__(self):
        return self.now

    def pass_minutes(self, minutes):
        self.now += 60 * minutes


def make_posts(n_posts, seed, *, shortcuts_hold=True):
    """Return posts with one topic word, three shortcuts and some filler. The classes alternate.

    If the shortcuts hold, they give the class away. If not, they point to the wrong one.
    """
    rng = random.Random(seed)
    rows = []
    for number in range(n_posts):
        label = "astro" if number % 2 else "sport"
        shortcuts = SHORTCUTS[label if shortcuts_hold else _OTHER_CLASS[label]]
        words = rng.sample(TOPICS[label], 1) + shortcuts + rng.sample(FILLER, 5)
        rng.shuffle(words)
        rows.append({"text": " ".join(words), "label": label})
    return pd.DataFrame(rows)


def describe_study(arm=None, **sections):
    """Return a small study as a dictionary, and write its word list to the working folder.

    Args:
        arm: Keys that differ from the default arm's, or a list of these for several arms.
        sections: Further keys of the study. `data` and `simulate` are merged with the defaults.
    """
    Path("relevant.txt").write_text("\n".join(RELEVANT))
    data = {
        "train": make_posts(40, 1),
        "test": make_posts(20, 2),
        "ood": make_posts(30, 3, shortcuts_hold=False),
    }
    simulate = {"relevant": "relevant.txt", "error": 0.0}
    default_arm = {"name": "crowd", "branches": [2, 1], "documents": 3, "words": 4, "samples": 300}
    arms = arm if isinstance(arm, list) else [arm or {}]
    return {
        "name": "tiny",
        "data": data | sections.pop("data", {}),
        "arm": [default_arm | changes for changes in arms],
        "simulate": simulate | sections.pop("simulate", {}),
        **sections,
    }


def write_study(arm=None, **sections):
    """Write the study of `describe_study` to files in the working folder, and return its path."""
    study = describe_study(arm, **sections)
    for key, value in study["data"].items():
        if isinstance(value, pd.DataFrame):
            value.to_csv(f"{key}.csv", index=False)
            study["data"][key] = f"{key}.csv"
    path = Path("study.toml").resolve()
    path.write_text("\n".join(_write_pairs(study)), encoding="utf-8")
    return path


def _write_pairs(table):
    return [f"{key} = {_write_toml(value)}" for key, value in table.items()]


def _write_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(_write_pairs(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_write_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def start(store, arm=None, **sections):
    """Return a live study whose first tasks are ready."""
    study = start_study(store, load_study(describe_study(arm, **sections)))
    train_all(study)
    return study


def train_all(study):
    """Train every model that has all its votes."""
    Trainer(InlineExecutor()).drain(study)


def arrive(study, *identity):
    """Return the assignment of a new worker who has agreed and read the instructions."""
    worker = runner.join(study, *identity)
    runner.answer_consent(study, worker.id, agreed=True)
    runner.read_instructions(study, worker.id)
    return runner.assign_task(study, worker.id)


def send(study, assignment, vetoes=None, checks=None):
    """Submit the task that `arrive` returned, by default without mistakes. Return its state."""
    task = assignment.task
    if vetoes is None:
        shown = runner.read_content(study, task.model_id).features
        vetoes = [word for word in shown if word not in RELEVANT]
    if checks is None:
        checks = runner.list_checks(study, task)
    return runner.submit(study, assignment.worker.id, task.number, {"veto": vetoes}, checks)
