"""The only state there is: SQLite by default, PostgreSQL by URL."""

from crowdclean.storage.models import GOLD, ModelRecord
from crowdclean.storage.slots import Node
from crowdclean.storage.store import Store, StoredStudy, Transaction
from crowdclean.storage.tasks import TaskRecord
from crowdclean.storage.workers import WorkerRecord

__all__ = [
    "GOLD",
    "ModelRecord",
    "Node",
    "Store",
    "StoredStudy",
    "TaskRecord",
    "Transaction",
    "WorkerRecord",
]
