"""Runs migrations on the connection that crowdclean hands over, or for the `alembic` command."""

from alembic import context
from sqlalchemy import Connection, create_engine

from crowdclean.storage.engine import resolve_url
from crowdclean.storage.schema import metadata


def migrate(connection: Connection) -> None:
    """Run the pending migrations on this connection."""
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with create_engine(resolve_url(None)).begin() as own:
        migrate(own)
