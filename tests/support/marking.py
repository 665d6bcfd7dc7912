"""A small study in which a team marks the word list."""

from uuid import uuid4

from crowdclean.runner import marking
from tests.support.studies import start, train_all

TEAM = {"name": "team", "task": "mark", "branches": [1], "effect": "focus"}


def start_list(store, arm=None, **sections):
    """Return a live study on the posts of `describe_study`, with its first model trained."""
    return start(store, TEAM | (arm or {}), **sections)


def mark(study, who="Ann", *, train=True, **marks):
    """Send a batch of `veto`, `endorse` and `take_back`, and return the number of its step."""
    number = marking.send_marks(study, marking.join_team(study, who).id, uuid4().hex, **marks)
    if train:
        train_all(study)
    return number


def undo(study, number, who="Ann", *, train=True):
    """Undo a step, and return the number of the step that does it."""
    number = marking.undo_step(study, marking.join_team(study, who).id, uuid4().hex, number)
    if train:
        train_all(study)
    return number
