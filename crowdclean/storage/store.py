"""A database, the studies in it, and transactions on one study."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, select
from sqlalchemy.exc import IntegrityError, OperationalError

from crowdclean.core.documents import Dataset
from crowdclean.core.errors import NotFoundError, StorageError, StudyError, suggest
from crowdclean.core.states import ModelState, StudyState
from crowdclean.settings import Settings
from crowdclean.storage import schema
from crowdclean.storage.documents import Documents
from crowdclean.storage.engine import begin, connect, resolve_url
from crowdclean.storage.models import Models
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import studies
from crowdclean.storage.slots import Slots
from crowdclean.storage.tasks import Tasks
from crowdclean.storage.workers import Workers

_STATE = select(studies.c.state).where(studies.c.id == STUDY)
_LOCK = _STATE.with_for_update(key_share=True)
_LIBRARIES = ("crowdclean", "scikit-learn", "numpy", "scipy", "pandas", "icu4py")


class Transaction(Queries):
    """One study at one moment. Writers of a study take turns."""

    def __init__(
        self, connection: Connection, study_id: int, now: Callable[[], float], *, write: bool
    ) -> None:
        super().__init__(connection, study_id)
        self.state = StudyState(self.run(_LOCK if write else _STATE).scalar_one())
        self.now = now()
        self.documents = Documents(connection, study_id)
        self.models = Models(connection, study_id)
        self.slots = Slots(connection, study_id)
        self.tasks = Tasks(connection, study_id)
        self.workers = Workers(connection, study_id)

    def read_listing(self) -> dict[str, Any]:
        return dict(self.run(select(studies.c.listing).where(studies.c.id == STUDY)).scalar_one())

    def update_study(self, **values: Any) -> None:
        self.change(studies, self.study_id, **values)


@dataclass(frozen=True)
class StoredStudy:
    """What never changes about a study, and the way to all that does."""

    store: "Store" = field(repr=False)
    id: int
    name: str
    simulated: bool
    settings: Settings = field(repr=False, hash=False)
    folder: Path
    classes: tuple[str, ...]
    hashes: dict[str, str] = field(repr=False, hash=False)
    n_leaked: dict[str, int] = field(hash=False)
    versions: dict[str, str] = field(repr=False, hash=False)
    secret: str = field(repr=False)
    started_at: float

    def read(self) -> AbstractContextManager[Transaction]:
        return self._open(write=False)

    def write(self) -> AbstractContextManager[Transaction]:
        return self._open(write=True)

    @contextmanager
    def _open(self, *, write: bool) -> Iterator[Transaction]:
        with self.store.begin(write=write) as connection:
            yield Transaction(connection, self.id, self.store.clock, write=write)


class Store:
    """An open database. `clock` gives the time in seconds, so that tests and simulations need not sleep."""

    def __init__(
        self,
        database: str | Path | None = None,
        *,
        create: bool = True,
        clock: Callable[[], float] = time.time,
    ):
        self.url, self.clock = resolve_url(database), clock
        self.engine = connect(self.url, create=create)
        # SQLite's waiting writers sleep and retry; a lock hands over at once, which keeps the slowest replies short.
        self._turn = threading.Lock() if self.engine.dialect.name == "sqlite" else nullcontext()
        self._studies: dict[str, StoredStudy] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def begin(self, *, write: bool) -> Iterator[Connection]:
        try:
            with self._turn if write else nullcontext(), self.engine.begin() as connection:
                begin(connection, write=write)
                yield connection
        except OperationalError as error:
            raise StorageError(
                f"The database did not take a query ({error.orig}). Check its server and disk space."
            ) from error

    def get_secret(self, name: str) -> str:
        """A random value that is made on first use and then survives restarts."""
        table = schema.secrets
        try:
            with self.begin(write=True) as connection:
                connection.execute(
                    table.insert().values(name=name, value=secrets.token_urlsafe(32))
                )
        except IntegrityError:
            pass
        with self.begin(write=False) as connection:
            return str(connection.scalar(select(table.c.value).where(table.c.name == name)))

    def list_names(self) -> list[str]:
        """Oldest first."""
        with self.begin(write=False) as connection:
            return list(connection.scalars(select(studies.c.name).order_by(studies.c.id)))

    def list_with_ready_models(self) -> list[StoredStudy]:
        """The live studies in which a model waits to be grown."""
        waiting = select(schema.models.c.study_id).where(schema.models.c.state == ModelState.READY)
        with self.begin(write=False) as connection:
            names = connection.scalars(
                select(studies.c.name).where(studies.c.id.in_(waiting), ~studies.c.simulated)
            ).all()
        return [self.get_study(name) for name in names]

    def get_study(self, name: str, *, cached: bool = True) -> StoredStudy:
        if not cached or name not in self._studies:
            if name not in (names := self.list_names()):
                raise NotFoundError(
                    f"There is no study {name!r} in this database. {suggest(name, names)}"
                )
            with self.begin(write=False) as connection:
                row = connection.execute(select(studies).where(studies.c.name == name)).one()
            self._studies[name] = StoredStudy(
                self, row.id, name, row.simulated, Settings.model_validate(row.settings), Path(row.folder),
                tuple(row.classes), row.hashes, row.n_leaked, row.versions, row.secret, row.started_at,
            )  # fmt: skip
        return self._studies[name]

    def find_study(self, name: str) -> StoredStudy:
        """The study of this name or, if there is none, its latest simulation."""
        names = self.list_names()
        simulations = [each for each in names if each.startswith(f"{name}.")]
        return self.get_study(simulations[-1] if simulations and name not in names else name)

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
        """The transaction that stores a study with its documents, so that it exists whole or not at all."""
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
            "versions": list_versions(),
            "secret": secrets.token_hex(16),
            "started_at": self.clock(),
            "listing": {},
        }
        with self.begin(write=True) as connection:
            try:
                study_id = connection.execute(
                    studies.insert().values(values).returning(studies.c.id)
                ).scalar_one()
            except IntegrityError:
                raise StudyError(
                    f"A study {name!r} exists already. Give this one another name."
                ) from None
            transaction = Transaction(connection, study_id, self.clock, write=True)
            transaction.documents.add(dataset)
            yield transaction


def list_versions() -> dict[str, str]:
    """The installed versions of the libraries on which results depend."""
    return {name: metadata.version(name) for name in _LIBRARIES}
