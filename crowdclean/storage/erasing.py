"""Erasing callers' documents when their time is up.

In SQLite, deleting a row is not enough, even with `secure_delete`. A deletion shifts rows between
neighbouring pages, and now and then leaves a stale copy of one, which outlives the row itself.
So documents are only ever appended, which shifts nothing, and are erased by writing zeros over
them where they lie. Such blank rows are deleted once no document is near them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlalchemy import Connection, bindparam, func, select

from crowdclean.storage.engine import empty_log
from crowdclean.storage.schema import served_documents as documents
from crowdclean.storage.schema import served_predictions as predictions

if TYPE_CHECKING:
    from crowdclean.storage.store import Store

_N_AT_ONCE = 1000  # Predictions wait while a transaction erases.

# A deletion touches three pages, and this many of the shortest rows fill more than that.
_N_ROWS_APART = 500

_IS_EXPIRED = predictions.c.kept_until <= bindparam("now")
_LIST_EXPIRED = select(predictions.c.id).where(_IS_EXPIRED).limit(_N_AT_ONCE)
_MARK_ERASED = (
    predictions.update()
    .where(predictions.c.id.in_(_LIST_EXPIRED), _IS_EXPIRED)
    .values(kept_until=None)
    .returning(predictions.c.id)
)
_FIND_OLDEST_KEPT = (
    select(documents.c.id)
    .where(
        select(predictions.c.kept_until)
        .where(predictions.c.id == documents.c.prediction_id)
        .scalar_subquery()
        .is_not(None)
    )
    .order_by(documents.c.id)
    .limit(1)
)


class Eraser:
    """Erases the expired documents of every study in a database, each time that it is run.

    Args:
        store: The database.
        doubt_log: Whether SQLite's log may hold documents that an earlier process erased.
    """

    def __init__(self, store: Store, *, doubt_log: bool = False) -> None:
        self._store = store
        self._log_is_clean = not doubt_log

    def run(self) -> None:
        """Erase what has expired. If a reader keeps the log from being emptied, run it again."""
        moment = {"now": self._store.clock()}
        while self._has_expired(moment):
            self._log_is_clean = False
            with self._store.begin(write=True) as connection:
                _erase(connection, list(connection.scalars(_MARK_ERASED, moment)))
        if not self._log_is_clean:
            self._log_is_clean = empty_log(self._store.engine)

    def _has_expired(self, moment: dict[str, float]) -> bool:
        with self._store.begin(write=False) as connection:
            return connection.scalar(_LIST_EXPIRED, moment) is not None


def _erase(connection: Connection, prediction_ids: list[str]) -> None:
    is_listed = documents.c.prediction_id.in_(prediction_ids)
    if connection.dialect.name != "sqlite":
        connection.execute(documents.delete().where(is_listed))
        return

    zeros = func.zeroblob(func.length(documents.c.content))
    connection.execute(documents.update().where(is_listed).values(content=zeros))
    delete_blanks = documents.delete()
    oldest_kept = connection.scalar(_FIND_OLDEST_KEPT)
    if oldest_kept is not None:
        delete_blanks = delete_blanks.where(documents.c.id < oldest_kept - _N_ROWS_APART)
    connection.execute(delete_blanks)
