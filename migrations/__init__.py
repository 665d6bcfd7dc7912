"""Alembic migrations: the only way that a schema is made."""

# The latest revision. It stands here so that opening an up-to-date database need not load Alembic.
HEAD = "v2"
