import random
import re
from pathlib import Path

import pytest
from sqlalchemy import select

from crowdclean import load_study
from crowdclean.core.votes import Decisions
from crowdclean.runner.start import start_study
from crowdclean.storage import Store, schema
from crowdclean.storage.erasing import Eraser
from crowdclean.storage.served import NewPrediction, Retention
from tests.support.studies import describe_study

HOUR_AND_DAY = Retention(hours=1, feedback_days=1)


def start_served(store, name="tiny"):
    study = start_study(store, load_study(describe_study(name=name)))
    with study.write() as transaction:
        transaction.versions.add(
            model="crowd", decisions=Decisions(), probabilities=[], libraries={}, stored_at=0
        )
    return study


def predict(study, texts, retention=HOUR_AND_DAY):
    made = [NewPrediction(name, text, "astro") for name, text in texts.items()]
    with study.write() as transaction:
        [version] = transaction.versions.find()
        transaction.served.add_predictions(version.id, made, retention, transaction.now)


def give(study, name, label="sport"):
    with study.write() as transaction:
        return transaction.served.add_feedback(name, label, HOUR_AND_DAY, transaction.now)


def list_labelled(study):
    with study.read() as transaction:
        return [entry[:3] for entry in transaction.served.list_labelled(transaction.now)]


def read_all(store):
    """Return all of SQLite's files, or the stored documents of another database."""
    if store.engine.dialect.name == "sqlite":
        return b"".join(file.read_bytes() for file in Path().glob("test.db*"))
    with store.begin(write=False) as connection:
        return b"".join(connection.scalars(select(schema.served_documents.c.content)))


def test_a_repeat_adds_nothing_and_a_correction_overwrites_nothing(store):
    study = start_served(store)
    other = start_served(store, "other")
    predict(study, {"a": "one"})
    for label in ("sport", "sport", "astro", "astro"):
        assert give(study, "a", label) == (1, True)
    assert give(study, "unknown") is None
    assert give(other, "a") is None

    with store.begin(write=False) as connection:
        rows = connection.execute(select(schema.feedback.c.number, schema.feedback.c.label))
        assert sorted(rows) == [(1, "sport"), (2, "astro")]
    assert list_labelled(study) == [("a", "one", "astro")]
    assert list_labelled(other) == []


def test_documents_go_when_their_time_is_up_and_their_ids_stay_good(store, clock):
    study = start_served(store)
    predict(study, {"a": "SECRET-A", "b": "SECRET-B"})
    predict(study, {"c": "SECRET-C"}, Retention(hours=0))
    give(study, "b")
    assert set(re.findall(b"SECRET-(.)", read_all(store))) == {b"A", b"B"}

    clock.pass_minutes(61)
    assert not give(study, "a").is_kept  # It has not been erased yet, but is not revived.
    assert not give(study, "c").is_kept
    Eraser(store).run()
    assert set(re.findall(b"SECRET-(.)", read_all(store))) == {b"B"}
    assert list_labelled(study) == [("b", "SECRET-B", "sport")]

    clock.pass_minutes(23 * 60)
    assert list_labelled(study) == []
    with Store(store.url, clock=clock):  # As any command does while no server runs.
        assert b"SECRET" not in read_all(store)


@pytest.mark.parametrize(
    ("retention", "n_minutes", "left"),
    [(Retention(100, 100), 61, {b"B"}), (Retention(0, 1), 0, {b"B"}), (Retention(1, 0), 0, {b"A"})],
)
def test_a_later_setting_shortens_and_never_lengthens(
    sqlite_store, clock, retention, n_minutes, left
):
    study = start_served(sqlite_store)
    predict(study, {"a": "SECRET-A", "b": "SECRET-B"})
    give(study, "b")
    with study.write() as transaction:
        transaction.served.set_retention(retention)
    clock.pass_minutes(n_minutes)
    Eraser(sqlite_store).run()
    assert set(re.findall(b"SECRET-(.)", read_all(sqlite_store))) == left


def test_the_log_is_emptied_once_a_reader_lets_go(sqlite_store, clock):
    study = start_served(sqlite_store)
    predict(study, {"a": "SECRET"})
    clock.pass_minutes(61)
    eraser = Eraser(sqlite_store)
    with study.read():
        eraser.run()
        assert b"SECRET" in read_all(sqlite_store)
    eraser.run()
    assert b"SECRET" not in read_all(sqlite_store)


def test_no_stale_copy_is_left_in_the_file_and_the_space_is_used_again(sqlite_store, clock):
    study = start_served(sqlite_store)
    rng = random.Random(1)  # With this seed, deleting the rows outright leaves a copy behind.
    for step in range(16):
        numbers = range(1000 * step, 1000 * step + 200)
        predict(study, {str(n): f"<{n}>" * rng.choice([1, 5, 20, 60, 200]) for n in numbers})
        with study.write() as transaction:
            for number in rng.sample(numbers, 40):
                longer = Retention(feedback_days=0.1)
                transaction.served.add_feedback(str(number), "sport", longer, transaction.now)
        clock.pass_minutes(31)
        Eraser(sqlite_store).run()

        with sqlite_store.begin(write=False) as connection:
            table = schema.served_predictions
            kept = set(connection.scalars(select(table.c.id).where(table.c.kept_until > 0)))
            n_rows = len(connection.scalars(select(schema.served_documents.c.id)).all())
        found = set(re.findall(rb"<(\d+)>", read_all(sqlite_store)))
        assert {number.decode() for number in found} == kept
    assert n_rows < 1500
