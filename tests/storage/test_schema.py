from importlib import resources

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import IntegrityError

from crowdclean import runner
from crowdclean.core.answers import Answer
from crowdclean.migrations import HEAD
from crowdclean.storage.schema import metadata
from tests.support.studies import arrive, send, start


def test_migrations_make_the_schema_that_queries_expect(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert ScriptDirectory(str(resources.files("crowdclean.migrations"))).get_current_head() == HEAD


def test_the_database_itself_refuses_a_second_vote(store):
    study = start(store)
    send(study, assignment := arrive(study))
    with pytest.raises(IntegrityError), study.write() as transaction:
        transaction.tasks.add_answers(
            assignment.task.id,
            [
                Answer(
                    "mark", runner.read_content(study, assignment.task.model_id).features[0], "keep"
                )
            ],
        )
