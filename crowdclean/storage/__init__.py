"""The only state there is: SQLite by default, PostgreSQL by URL."""

from crowdclean.storage.events import Event, EventKind
from crowdclean.storage.model_records import ArmModel, BaselineModel, GoldModel, ModelRecord
from crowdclean.storage.slots import PastTask, UnfinishedModel
from crowdclean.storage.store import Store
from crowdclean.storage.stored_study import StoredStudy, Transaction
from crowdclean.storage.tasks import TaskRecord
from crowdclean.storage.workers import QueuePlace, WorkerRecord

__all__ = [
    "ArmModel",
    "BaselineModel",
    "Event",
    "EventKind",
    "GoldModel",
    "ModelRecord",
    "PastTask",
    "QueuePlace",
    "Store",
    "StoredStudy",
    "TaskRecord",
    "Transaction",
    "UnfinishedModel",
    "WorkerRecord",
]
