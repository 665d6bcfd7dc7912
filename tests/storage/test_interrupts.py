"""Ctrl+C and SIGTERM can come during any statement, and SQLAlchemy then drops the connection."""

import itertools
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, event, text

from crowdclean.storage import Store
from crowdclean.storage.erasing import Eraser


@contextmanager
def interrupting(is_the_moment):
    def interrupt(_cursor, statement, *_):
        if is_the_moment(statement):
            raise KeyboardInterrupt

    event.listen(Engine, "do_execute", interrupt)
    try:
        yield
    finally:
        event.remove(Engine, "do_execute", interrupt)


def at_statement(number):
    numbers = itertools.count()
    return lambda _: next(numbers) == number


@pytest.mark.parametrize("number", range(5))
def test_an_interrupt_while_erasing_stays_an_interrupt(sqlite_store, number):
    eraser = Eraser(sqlite_store, doubt_log=True)
    with pytest.raises(KeyboardInterrupt), interrupting(at_statement(number)):
        eraser.run()

    with sqlite_store.begin(write=True) as connection:
        assert connection.scalar(text("PRAGMA busy_timeout")) == 60_000


@pytest.mark.parametrize("moment", ["foreign_keys=OFF", "CREATE TABLE studies", "foreign_keys=ON"])
def test_an_interrupted_upgrade_stays_an_interrupt_and_can_be_repeated(moment):
    with pytest.raises(KeyboardInterrupt), interrupting(lambda statement: moment in statement):
        Store("new.db")

    with Store("new.db") as store:
        assert store.list_names() == []
