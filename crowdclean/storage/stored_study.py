"""One study in a database, and transactions on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, select

from crowdclean.core.documents import Definitions
from crowdclean.core.states import StudyState
from crowdclean.settings import Chat, Settings
from crowdclean.storage.documents import Documents
from crowdclean.storage.events import Event, EventKind, Events
from crowdclean.storage.models import Models
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import studies
from crowdclean.storage.served import Served
from crowdclean.storage.slots import Slots
from crowdclean.storage.tasks import TaskRecord, Tasks
from crowdclean.storage.versions import Versions
from crowdclean.storage.workers import WorkerRecord, Workers

if TYPE_CHECKING:
    from crowdclean.storage.store import Store

_READ_STATE = select(studies.c.state).where(studies.c.id == STUDY)
_LOCK_AND_READ_STATE = _READ_STATE.with_for_update(key_share=True)


class Transaction(Queries):
    """One study at one moment. A writer locks the study's row, so writers take turns.

    Attributes:
        state: Whether the study is running, paused or closed.
        now: The time in seconds at which the transaction got its turn.
    """

    def __init__(
        self, connection: Connection, study_id: int, clock: Callable[[], float], *, write: bool
    ) -> None:
        super().__init__(connection, study_id)
        statement = _LOCK_AND_READ_STATE if write else _READ_STATE
        self.state = StudyState(self.run(statement).scalar_one())
        self.now = clock()
        self.documents = Documents(connection, study_id)
        self.events = Events(connection, study_id)
        self.models = Models(connection, study_id)
        self.served = Served(connection, study_id)
        self.slots = Slots(connection, study_id)
        self.tasks = Tasks(connection, study_id)
        self.versions = Versions(connection, study_id)
        self.workers = Workers(connection, study_id)

    def read_listing(self) -> dict[str, Any]:
        """Return what is known of the study on its recruitment platform."""
        return dict(self.run(select(studies.c.listing).where(studies.c.id == STUDY)).scalar_one())

    def record(self, kind: EventKind, worker_id: int | None = None, **details: Any) -> None:
        """Record what the researcher does in this transaction."""
        self.events.add(Event(self.now, kind, worker_id, details))

    def update_study(self, **values: Any) -> None:
        """Set some of the study's own columns."""
        self.change(studies, self.study_id, **values)


@dataclass(frozen=True)
class StoredStudy:
    """What never changes about a study. All that does is read from the database each time.

    Attributes:
        store: Its database.
        id: Its key there.
        name: Its name there. A simulation's ends in ".simulated" or ".model-workers", and
            perhaps a number.
        simulated: Whether its workers are anything but people: simulated, or a chat model.
        settings: Its settings.
        folder: The study file's folder.
        classes: The classes, in the order of the probabilities' columns.
        hashes: The SHA-256 of each split and list, to notice changed data.
        n_leaked: For each held-out split, how many copies of training documents were left out.
        definitions: Those of its data, such as the concepts of pictures.
        versions: The versions of the libraries, and of `focus`, when it started.
        secret: The key from which its codes and personal links are made.
        started_at: When it started, in seconds.
    """

    store: Store = field(repr=False)
    id: int
    name: str
    simulated: bool
    settings: Settings = field(repr=False, hash=False)
    folder: Path
    classes: tuple[str, ...]
    hashes: dict[str, str] = field(repr=False, hash=False)
    n_leaked: dict[str, int] = field(hash=False)
    definitions: Definitions = field(repr=False, hash=False, compare=False)
    versions: dict[str, str] = field(repr=False, hash=False)
    secret: str = field(repr=False)
    started_at: float

    @property
    def chat(self) -> Chat | None:
        """The chat model that does its tasks, if it has model workers."""
        if not self.simulated:
            return None
        return self.settings.simulate.chat

    @property
    def crowd_tag(self) -> str | None:
        """What its results must be called wherever they appear, unless its workers are people."""
        if self.chat:
            return "model workers"
        if self.simulated:
            return "simulated"
        return None

    @property
    def is_of_first_release(self) -> bool:
        """Whether release 0.1 started it, which read some files differently."""
        return self.settings.recorded.is_of_first_release

    def read(self) -> AbstractContextManager[Transaction]:
        """Open a transaction that only reads."""
        return self._open(write=False)

    def write(self) -> AbstractContextManager[Transaction]:
        """Open a transaction that is committed at its end, or undone by an error."""
        return self._open(write=True)

    def read_worker(self, worker_id: int) -> WorkerRecord:
        """Return a worker as they are now. Every page does this, so it spares a transaction."""
        with self.store.connect() as connection:
            return Workers(connection, self.id).get(worker_id)

    def read_task(self, worker_id: int, number: int | None = None) -> TaskRecord | None:
        """Return a worker's task as it is now: by default their latest."""
        with self.store.connect() as connection:
            return Tasks(connection, self.id).find_of_worker(worker_id, number)

    @contextmanager
    def _open(self, *, write: bool) -> Iterator[Transaction]:
        with self.store.begin(write=write) as connection:
            yield Transaction(connection, self.id, self.store.clock, write=write)
