"""Alembic migrations: the only way that a schema is made."""

HEAD = "v1"  # The latest revision, so that opening an up-to-date database need not load Alembic.
