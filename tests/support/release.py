"""Writes studies that fill every table to tests/databases. Run it for a new revision."""

import contextlib
import sqlite3
import tempfile

from crowdclean import runner
from crowdclean.migrations import HEAD
from crowdclean.storage import Store, schema
from crowdclean.storage.served import Retention
from tests.support import deploying, labelling, together
from tests.support.marking import mark, undo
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


def run_a_team(store):
    """A team marks a list, labels a page of documents, serves its model and gets feedback."""
    study = labelling.start_cleaned(store, name="team")
    undo(study, mark(study, "Bo", veto=["moon"]), "Bo")
    labelling.label_pages(labelling.start_labels(study), n_pages=1)
    deploying.give_feedback(deploying.open_client(study), ["moon omega"], ["astro"])
    with study.write() as transaction:
        transaction.served.set_retention(Retention(hours=12))


def run_a_class(store):
    """The first round ends with one task sent and one unsent, and the second is open."""
    crowd = {"together": True, "show_results": True}
    study = start(store, {"branches": [1, 1]}, name="class", crowd=crowd)
    quick, slow = arrive(study), arrive(study)
    send(study, quick)
    shown = runner.read_content(study, slow.task.model_id).features
    together.save(study, slow, veto=list(shown)[:1], seen=list(shown))
    runner.move_on(study, 1)
    train_all(study)
    together.ask(study, quick)


def hide_the_machine(store):
    """Replace the temporary folder and the random secrets."""
    store.get_secret("fixture")
    with store.begin(write=True) as connection:
        connection.execute(schema.studies.update().values(folder=".", secret="fixture"))
        connection.execute(schema.secrets.update().values(value="fixture"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with Store("old.db", clock=Clock()) as store:
            run_half_of_a_study(store)
            run_a_team(store)
            run_a_class(store)
            hide_the_machine(store)
        dump = "\n".join(sqlite3.connect("old.db").iterdump())
    (FOLDER / f"{HEAD}.sql").write_text(dump + "\n", encoding="utf-8")
