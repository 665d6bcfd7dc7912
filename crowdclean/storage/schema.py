"""The tables as queries see them. Migrations make them, and a test holds the two together."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)
from sqlalchemy import UniqueConstraint as Unique

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _required(name: str, *kind: Any, **options: Any) -> Column[Any]:
    return Column(name, *kind, nullable=False, **options)


def _id() -> Column[Any]:
    return _required("id", Integer, primary_key=True)


secrets = Table(
    "secrets", metadata, _required("name", Text, primary_key=True), _required("value", Text)
)

studies = Table(
    "studies",
    metadata,
    _id(),
    _required("name", Text, unique=True),
    _required("simulated", Boolean),
    _required("state", Text),
    _required("settings", JSON),
    _required("folder", Text),
    _required("classes", JSON),
    _required("hashes", JSON),
    _required("n_leaked", JSON),
    _required("lists", JSON),
    Column("definitions", JSON),  # What the features are, where the documents do not say.
    _required("versions", JSON),
    _required("secret", Text),
    _required("started_at", Double),
    _required("listing", JSON),  # What is known of the study on a recruitment platform.
)

documents = Table(
    "documents",
    metadata,
    _required("study_id", ForeignKey("studies.id"), primary_key=True),
    _required("gold", Boolean, primary_key=True),  # True in a gold standard's training file.
    _required("split", Text, primary_key=True),
    _required("name", Text, primary_key=True),
    _required("position", Integer),
    _required("label", Text),
    _required("content", JSON),
)

models = Table(
    "models",
    metadata,
    _id(),
    _required("study_id", ForeignKey("studies.id")),
    Column("arm", Text),  # A model of an arm has an arm and a path.
    Column("path", Text),
    Column("gold", Text),  # A gold standard has its name instead,
    Column("baseline", Text),  # and so has a baseline.
    _required("edition", Integer),  # How many discarded models had this path before.
    _required("round", Integer),
    Column("parent_id", ForeignKey("models.id")),
    _required("state", Text),
    _required("version", Integer),
    _required("claimed_until", Double),
    Column("error", Text),
    Column("content", JSON),  # What its workers are shown.
    # These two are no foreign keys, because trainings refer to models.
    Column("training_id", Integer),  # Its training in force or, while it has none, the last such.
    Column("shown_training_id", Integer),  # The parent's training from which its content was made.
    CheckConstraint(
        "CASE WHEN arm IS NULL THEN (gold IS NULL) <> (baseline IS NULL) "
        "ELSE gold IS NULL AND baseline IS NULL END",
        name="arm_gold_or_baseline",
    ),
    Unique("study_id", "gold"),
    Unique("study_id", "baseline"),
    Unique("study_id", "arm", "path", "edition"),
    Index(None, "state", "study_id"),
)

# What went into training a model, and what came out. Rows are only ever added, so that an
# exclusion can be undone, and so that a reader can come back for the bulky parts later.
trainings = Table(
    "trainings",
    metadata,
    _id(),
    _required("model_id", ForeignKey("models.id"), index=True),
    Column("parent_id", ForeignKey("trainings.id")),  # Whose decisions it inherited.
    _required("task_ids", JSON),  # The work of the model's own workers.
    _required("basis", JSON),  # The tasks from which workers' reliability was learnt.
    _required("scores", JSON),
    _required("decisions", JSON),
    Column("summary", JSON),
)

probabilities = Table(
    "probabilities",
    metadata,
    _required("training_id", ForeignKey("trainings.id"), primary_key=True),
    _required("split", Text, primary_key=True),
    _required("packed", LargeBinary),  # Little-endian doubles, documents by classes.
)

workers = Table(
    "workers",
    metadata,
    _id(),
    _required("study_id", ForeignKey("studies.id")),
    _required("number", Integer),
    _required("key", Text),  # What the worker's cookie must hold.
    Column("participant", Text),
    Column("session", Text),
    _required("stage", Text),
    Column("outcome", Text),
    _required("n_quiz_tries", Integer),
    _required("survey", JSON),
    Column("exclusion", Text),
    _required("joined_at", Double),
    Column("waiting_since", Double),
    Column("seen_waiting_at", Double),
    Column("turned_away_at", Double),
    Column("readmitted_until", Double),
    Column("platform_status", Text),
    Column("approved_at", Double),
    Unique("study_id", "number"),
    Unique("study_id", "participant"),
    Index(None, "study_id", "seen_waiting_at"),
)

tasks = Table(
    "tasks",
    metadata,
    _id(),
    _required("study_id", ForeignKey("studies.id")),
    _required("model_id", ForeignKey("models.id"), index=True),
    _required("worker_id", ForeignKey("workers.id")),
    _required("number", Integer),
    _required("state", Text),
    _required("leased_at", Double),
    _required("expires_at", Double),
    _required("parts_sent_at", JSON, server_default="[]"),  # For all parts but the last.
    Column("submitted_at", Double),
    _required("draft", JSON),
    Column("remark", Text),  # Why it is not used.
    Unique("worker_id", "number"),
    Unique("worker_id", "model_id"),
    Index(None, "study_id", "state"),
)

# A model has as many of these as it needs workers, so it cannot be overfilled.
slots = Table(
    "slots",
    metadata,
    _required("model_id", ForeignKey("models.id"), primary_key=True),
    _required("number", Integer, primary_key=True),
    Column("task_id", ForeignKey("tasks.id"), unique=True),
    Index(None, "task_id", "model_id"),
)

answers = Table(
    "answers",
    metadata,
    _required("task_id", ForeignKey("tasks.id"), primary_key=True),
    _required("question", Text, primary_key=True),
    _required("item", Text, primary_key=True),
    _required("value", JSON),
)


# What the researcher did to a running study. Rows are only ever added.
events = Table(
    "events",
    metadata,
    _id(),
    _required("study_id", ForeignKey("studies.id"), index=True),
    _required("happened_at", Double),
    _required("kind", Text),
    Column("worker_id", ForeignKey("workers.id")),
    _required("details", JSON),
)

# The models that `deploy` has served. Rows are only ever added.
versions = Table(
    "versions",
    metadata,
    _id(),
    _required("study_id", ForeignKey("studies.id")),
    _required("number", Integer),
    _required("model", Text),
    Column("arm", Text),  # A model that no votes went into has none.
    _required("decisions", JSON),
    _required("probabilities", JSON),  # For some test documents, to check it when it is rebuilt.
    _required("libraries", JSON),
    _required("stored_at", Double),
    Unique("study_id", "number"),
)

# How long callers' documents are kept, as the study's latest `deploy` had it.
retentions = Table(
    "retentions",
    metadata,
    _required("study_id", ForeignKey("studies.id"), primary_key=True),
    _required("hours", Double),
    _required("feedback_days", Double),
)

served_predictions = Table(
    "served_predictions",
    metadata,
    _required("id", Text, primary_key=True),
    _required("version_id", ForeignKey("versions.id")),
    _required("label", Text),
    _required("predicted_at", Double),
    Column("kept_until", Double, index=True),  # Empty once its document is erased.
)

# A row here must never change its size. `storage/erasing.py` says why.
served_documents = Table(
    "served_documents",
    metadata,
    _id(),
    _required("prediction_id", ForeignKey("served_predictions.id"), unique=True),
    _required("content", LargeBinary),  # As JSON.
)

# Rows are only ever added. A prediction's highest number has the label in force.
feedback = Table(
    "feedback",
    metadata,
    _required("prediction_id", ForeignKey("served_predictions.id"), primary_key=True),
    _required("number", Integer, primary_key=True),
    _required("label", Text),
    _required("given_at", Double),
)
