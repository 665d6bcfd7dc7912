"""The part of the v2 migration that adds the tables for serving a model."""

from typing import Any

import sqlalchemy as sa
from alembic import op


def create_deployment_tables() -> None:
    """Add the tables, which start empty."""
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
