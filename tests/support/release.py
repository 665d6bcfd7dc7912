"""Writes a half-finished study in the current format to tests/databases. Run it once for each new revision."""

import contextlib
import sqlite3
import tempfile
from pathlib import Path

from crowdclean import runner
from crowdclean.migrations import HEAD
from crowdclean.storage import Store
from tests.support.studies import Clock, arrive, send, start, train_all

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        Store("old.db", clock=Clock()) as store,
    ):
        arm = {"branches": [2, 1], "pick": "fresh", "effect": "focus", "aggregate": "dawid-skene"}
        study = start(
            store,
            arm,
            gold=[{"name": "topic", "keep": "relevant.txt"}],
            survey=[{"question": "Comments?"}],
        )
        for participant in ("p1", "p2"):
            send(study, place := arrive(study, participant))
            runner.answer_survey(study, place.worker.id, {"Comments?": "None"})
            train_all(study)
        runner.save_draft(study, arrive(study, "p3").worker.id, 1, {"veto": ["the"]})
        with study.write() as transaction:
            transaction.update_study(folder=".", secret="fixture")
        dump = "\n".join(sqlite3.connect("old.db").iterdump())
    (Path(__file__).parents[1] / f"databases/{HEAD}.sql").write_text(dump + "\n", encoding="utf-8")
