"""Alembic migrations: the only way that a schema is made."""

HEAD = "v2"  # The latest revision, so that opening an up-to-date database need not load Alembic.
