"""A database and the studies in it."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import metadata
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, exists, select
from sqlalchemy.exc import IntegrityError, OperationalError, ProgrammingError

from crowdclean.core.documents import Dataset
from crowdclean.core.errors import NotFoundError, StorageError, StudyError, suggest
from crowdclean.core.states import ModelState, StudyState
from crowdclean.core.values import FOCUS_VERSION
from crowdclean.settings import Settings
from crowdclean.storage import schema
from crowdclean.storage.engine import begin, connect, resolve_url
from crowdclean.storage.erasing import Eraser
from crowdclean.storage.schema import studies
from crowdclean.storage.stored_study import StoredStudy, Transaction

_LIBRARIES = ("crowdclean", "scikit-learn", "numpy", "scipy", "pandas", "icu4py")


class Store:
    """An open database. Opening one of an earlier format upgrades it.

    Opening it also erases callers' documents whose time ran out while no model was being served.

    Args:
        database: A URL or an SQLite file, as `resolve_url` takes it.
        create: Whether to make an SQLite file that does not exist.
        clock: Gives the time in seconds. Tests and simulations pass their own, and need not sleep.
    """

    def __init__(
        self,
        database: str | Path | None = None,
        *,
        create: bool = True,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.url = resolve_url(database)
        self.clock = clock
        self.engine = connect(self.url, create=create)
        self._studies: dict[str, StoredStudy] = {}
        # SQLite's waiting writers sleep and try again. A lock hands over at once, which keeps the
        # slowest replies short.
        self._writer_lock: AbstractContextManager[object] = nullcontext()
        if self.engine.dialect.name == "sqlite":
            self._writer_lock = threading.Lock()
        with suppress(StorageError, ProgrammingError):  # An analyst may be allowed only to read.
            Eraser(self).run()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def begin(self, *, write: bool, flush: bool = True) -> Iterator[Connection]:
        """Open a transaction on the whole database. `flush` is as for `engine.begin`."""
        lock = self._writer_lock if write else nullcontext()
        with lock, self.connect() as connection, connection.begin():
            begin(connection, write=write, flush=flush)
            yield connection

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """Lend a connection. One query that only reads needs no transaction on it."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except OperationalError as error:
            raise StorageError(
                f"The database did not take a query ({error.orig}). "
                "Check its server and disk space."
            ) from error

    def get_secret(self, name: str) -> str:
        """Return a random value that is made on first use, and then survives restarts."""
        table = schema.secrets
        with suppress(IntegrityError), self.begin(write=True) as connection:
            connection.execute(table.insert().values(name=name, value=secrets.token_urlsafe(32)))
        with self.begin(write=False) as connection:
            return str(connection.scalar(select(table.c.value).where(table.c.name == name)))

    def list_names(self) -> list[str]:
        """Return the names of all studies, oldest first."""
        with self.begin(write=False) as connection:
            return list(connection.scalars(select(studies.c.name).order_by(studies.c.id)))

    def list_with_ready_models(self) -> list[StoredStudy]:
        """Return the studies in which a model waits for a server to train it."""
        models = schema.models
        # A simulation trains its own models, except those that an exclusion has queued again.
        is_ours = ~studies.c.simulated | (models.c.version > 0)
        is_waiting = (models.c.study_id == studies.c.id) & (models.c.state == ModelState.READY)
        query = select(studies.c.name).where(exists().where(is_waiting, is_ours))
        with self.begin(write=False) as connection:
            names = connection.scalars(query).all()
        return [self.get_study(name) for name in names]

    def get_study(self, name: str, *, cached: bool = True) -> StoredStudy:
        """Return the study of exactly this name. Unless `cached`, read its settings again."""
        if not cached or name not in self._studies:
            self._studies[name] = self._read_study(name)
        return self._studies[name]

    def _read_study(self, name: str) -> StoredStudy:
        names = self.list_names()
        if name not in names:
            raise NotFoundError(
                f"There is no study {name!r} in this database. {suggest(name, names)}"
            )
        with self.begin(write=False) as connection:
            row = connection.execute(select(studies).where(studies.c.name == name)).one()
        return StoredStudy(
            store=self,
            id=row.id,
            name=name,
            simulated=row.simulated,
            settings=Settings.model_validate(row.settings),
            folder=Path(row.folder),
            classes=tuple(row.classes),
            hashes=row.hashes,
            n_leaked=row.n_leaked,
            definitions=row.definitions or {},
            versions=row.versions,
            secret=row.secret,
            started_at=row.started_at,
        )

    def find_study(self, name: str) -> StoredStudy:
        """Return the study of this name or, if there is none, its latest simulation."""
        names = self.list_names()
        simulations = [other for other in names if other.startswith(f"{name}.")]
        if simulations and name not in names:
            return self.get_study(simulations[-1])
        return self.get_study(name)

    @contextmanager
    def add_study(
        self,
        name: str,
        settings: Settings,
        dataset: Dataset,
        *,
        folder: Path,
        hashes: dict[str, str],
        simulated: bool,
    ) -> Iterator[Transaction]:
        """Open the transaction that stores a study, so that it exists whole or not at all."""
        values = {
            "name": name,
            "simulated": simulated,
            "state": StudyState.RUNNING,
            "settings": settings.dump(),
            "folder": str(folder),
            "classes": dataset.classes,
            "hashes": hashes,
            "n_leaked": dataset.n_leaked,
            "lists": dataset.lists,
            "definitions": dataset.definitions,
            "versions": list_versions(),
            "secret": secrets.token_hex(16),
            "started_at": self.clock(),
            "listing": {},
        }
        insert = studies.insert().values(values).returning(studies.c.id)
        with self.begin(write=True) as connection:
            try:
                study_id = connection.execute(insert).scalar_one()
            except IntegrityError:
                raise StudyError(
                    f"A study {name!r} exists already. Give this one another name."
                ) from None
            transaction = Transaction(connection, study_id, self.clock, write=True)
            transaction.documents.add(dataset)
            yield transaction


def list_versions() -> dict[str, str]:
    """Return the versions on which results depend: of the installed libraries, and of `focus`."""
    return {name: metadata.version(name) for name in _LIBRARIES} | {"focus": FOCUS_VERSION}
