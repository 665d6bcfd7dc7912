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
RELEVANT = [word for words in TOPICS.values() for word in words]
FILLER = ["the", "and", "with", "about", "after", "some", "very", "quite", "again", "today"]


class Clock:
    def __init__(self):
        self.now = 1_000_000.0

    def __call__(self):
        return self.now

    def pass_minutes(self, minutes):
        self.now += 60 * minutes


def make_posts(n_posts, seed, *, shortcuts_hold=True):
    """In domain the shortcuts give the class away; out of domain they point to the wrong one."""
    rng, rows = random.Random(seed), []
    for number in range(n_posts):
        label, other = list(TOPICS)[:: 1 if number % 2 else -1]
        words = (
            rng.sample(TOPICS[label], 1)
            + SHORTCUTS[label if shortcuts_hold else other]
            + rng.sample(FILLER, 5)
        )
        rng.shuffle(words)
        rows.append({"text": " ".join(words), "label": label})
    return pd.DataFrame(rows)


def describe_study(arm=None, **sections):
    """A study as a dictionary. Its word list is written to the working folder."""
    Path("relevant.txt").write_text("\n".join(RELEVANT))
    data = {
        "train": make_posts(40, 1),
        "test": make_posts(20, 2),
        "ood": make_posts(30, 3, shortcuts_hold=False),
    }
    arms = [
        {"name": "crowd", "branches": [2, 1], "documents": 3, "words": 4, "samples": 300} | each
        for each in (arm if isinstance(arm, list) else [arm or {}])
    ]
    simulate = {"relevant": "relevant.txt", "error": 0.0} | sections.pop("simulate", {})
    return {
        "name": "tiny",
        "data": data | sections.pop("data", {}),
        "arm": arms,
        "simulate": simulate,
        **sections,
    }


def write_study(arm=None, **sections):
    """The same study as files in the working folder."""
    study = describe_study(arm, **sections)
    for key, value in study["data"].items():
        if isinstance(value, pd.DataFrame):
            value.to_csv(f"{key}.csv", index=False)
            study["data"][key] = f"{key}.csv"
    lines = [f"{key} = {_write_toml(value)}" for key, value in study.items()]
    Path("study.toml").write_text("\n".join(lines), encoding="utf-8")
    return Path("study.toml").resolve()


def _write_toml(value):
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{key} = {_write_toml(inner)}" for key, inner in value.items()) + "}"
        )
    return (
        f"[{', '.join(map(_write_toml, value))}]"
        if isinstance(value, list)
        else json.dumps(value, ensure_ascii=False)
    )


def start(store, arm=None, **sections):
    """A live study whose first tasks are ready."""
    study = start_study(store, load_study(describe_study(arm, **sections)))
    train_all(study)
    return study


def train_all(study):
    Trainer(InlineExecutor()).drain(study)


def arrive(study, *identity):
    """The place of a new worker who has agreed and read the instructions."""
    worker = runner.join(study, *identity)
    runner.answer_consent(study, worker.id, agreed=True)
    runner.read_instructions(study, worker.id)
    return runner.assign_task(study, worker.id)


def send(study, place, vetoes=None, checks=None):
    """Submit the place's task; by default as a careful worker would."""
    shown = runner.read_content(study, place.task.model_id).features
    vetoes = [word for word in shown if word not in RELEVANT] if vetoes is None else vetoes
    checks = runner.list_checks(study, place.task) if checks is None else checks
    return runner.submit(study, place.worker.id, place.task.number, {"veto": vetoes}, checks)
