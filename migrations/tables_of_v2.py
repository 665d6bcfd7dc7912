"""The tables that the format v2 adds."""

from typing import Any

import sqlalchemy as sa
from alembic import op


def create_events() -> None:
    """Add the table of what was done to a study after it started."""
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("happened_at", sa.Double(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("worker_id", sa.Integer(), nullable=True),
        sa.Column("details", sa.JSON(), nullable=False),
        _refer("events", "study_id", to="studies"),
        _refer("events", "worker_id", to="workers"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_events")),
    )
    op.create_index(op.f("ix_events_study_id"), "events", ["study_id"])


def create_answers() -> sa.Table:
    """Add and return the table that takes the place of `votes`."""
    return op.create_table(
        "answers",
        sa.Column("task_id", sa.Integer(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("item", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        _refer("answers", "task_id", to="tasks"),
        sa.PrimaryKeyConstraint("task_id", "question", "item", name=op.f("pk_answers")),
    )


def create_trainings() -> sa.Table:
    """Add and return the table of each model's results."""
    trainings = op.create_table(
        "trainings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("model_id", sa.Integer(), nullable=False),
        sa.Column("parent_id", sa.Integer(), nullable=True),
        sa.Column("task_ids", sa.JSON(), nullable=False),
        sa.Column("basis", sa.JSON(), nullable=False),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.Column("decisions", sa.JSON(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=True),
        _refer("trainings", "model_id", to="models"),
        _refer("trainings", "parent_id", to="trainings"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_trainings")),
    )
    op.create_index(op.f("ix_trainings_model_id"), "trainings", ["model_id"])
    return trainings


def create_probabilities() -> sa.Table:
    """Add and return the table that takes the place of `predictions`."""
    return op.create_table(
        "probabilities",
        sa.Column("training_id", sa.Integer(), nullable=False),
        sa.Column("split", sa.Text(), nullable=False),
        sa.Column("packed", sa.LargeBinary(), nullable=False),
        _refer("probabilities", "training_id", to="trainings"),
        sa.PrimaryKeyConstraint("training_id", "split", name=op.f("pk_probabilities")),
    )


def create_deployment_tables() -> None:
    """Add the tables for serving a model."""
    op.create_table(
        "versions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("arm", sa.Text(), nullable=True),
        sa.Column("decisions", sa.JSON(), nullable=False),
        sa.Column("probabilities", sa.JSON(), nullable=False),
        sa.Column("libraries", sa.JSON(), nullable=False),
        sa.Column("stored_at", sa.Double(), nullable=False),
        _refer("versions", "study_id", to="studies"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_versions")),
        sa.UniqueConstraint("study_id", "number", name=op.f("uq_versions_study_id_number")),
    )
    op.create_table(
        "retentions",
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("hours", sa.Double(), nullable=False),
        sa.Column("feedback_days", sa.Double(), nullable=False),
        _refer("retentions", "study_id", to="studies"),
        sa.PrimaryKeyConstraint("study_id", name=op.f("pk_retentions")),
    )
    op.create_table(
        "served_predictions",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("predicted_at", sa.Double(), nullable=False),
        sa.Column("kept_until", sa.Double(), nullable=True),
        _refer("served_predictions", "version_id", to="versions"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_served_predictions")),
    )
    op.create_index(op.f("ix_served_predictions_kept_until"), "served_predictions", ["kept_until"])
    op.create_table(
        "served_documents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("prediction_id", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        _refer("served_documents", "prediction_id", to="served_predictions"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_served_documents")),
        sa.UniqueConstraint("prediction_id", name=op.f("uq_served_documents_prediction_id")),
    )
    op.create_table(
        "feedback",
        sa.Column("prediction_id", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("given_at", sa.Double(), nullable=False),
        _refer("feedback", "prediction_id", to="served_predictions"),
        sa.PrimaryKeyConstraint("prediction_id", "number", name=op.f("pk_feedback")),
    )


def _refer(table: str, column: str, *, to: str) -> Any:
    return sa.ForeignKeyConstraint([column], [f"{to}.id"], name=op.f(f"fk_{table}_{column}"))
