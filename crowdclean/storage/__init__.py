"""The only state there is: SQLite by default, PostgreSQL by URL."""

from crowdclean.storage.model_records import ArmModel, GoldModel, ModelRecord
from crowdclean.storage.slots import Node
from crowdclean.storage.store import Store, StoredStudy, Transaction
from crowdclean.storage.tasks import TaskRecord
from crowdclean.storage.workers import WorkerRecord

__all__ = [
    "ArmModel",
    "GoldModel",
    "ModelRecord",
    "Node",
    "Store",
    "StoredStudy",
    "TaskRecord",
    "Transaction",
    "WorkerRecord",
]
