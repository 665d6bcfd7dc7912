"""Writes a half-done study in the current format to tests/databases. Run it for a new revision."""

import contextlib
import sqlite3
import tempfile

from crowdclean import runner
from crowdclean.migrations import HEAD
from crowdclean.storage import Store
from tests.support.old_databases import FOLDER
from tests.support.studies import Clock, arrive, send, start, train_all

ARM = {"branches": [2, 1], "pick": "fresh", "effect": "focus", "aggregate": "dawid-skene"}
SECTIONS = {
    "gold": [{"name": "topic", "keep": "relevant.txt"}],
    "survey": [{"question": "Comments?"}],
}


def run_half_of_a_study(store):
    """Two workers finish, and a third is in the middle of their task."""
    study = start(store, ARM, **SECTIONS)
    for participant in ("p1", "p2"):
        assignment = arrive(study, participant)
        send(study, assignment)
        runner.answer_survey(study, assignment.worker.id, {"Comments?": "None"})
        train_all(study)
    runner.save_draft(study, arrive(study, "p3").worker.id, 1, {"veto": ["the"]})
    with study.write() as transaction:
        transaction.update_study(folder=".", secret="fixture")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with Store("old.db", clock=Clock()) as store:
            run_half_of_a_study(store)
        dump = "\n".join(sqlite3.connect("old.db").iterdump())
    (FOLDER / f"{HEAD}.sql").write_text(dump + "\n", encoding="utf-8")
