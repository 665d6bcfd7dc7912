from importlib import resources

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import IntegrityError

from crowdclean import load_study, runner
from crowdclean.core.answers import Answer
from crowdclean.migrations import HEAD
from crowdclean.runner.start import start_study
from crowdclean.storage.schema import metadata
from tests.support.studies import arrive, describe_study, send, start


def test_migrations_make_the_schema_that_queries_expect(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert ScriptDirectory(str(resources.files("crowdclean.migrations"))).get_current_head() == HEAD


@pytest.mark.parametrize("other_type", [{"gold": "topic"}, {"arm": "crowd"}, {"baseline": None}])
def test_a_model_is_of_exactly_one_type(store, other_type):
    study = start_study(store, load_study(describe_study()))
    with study.write() as transaction:
        transaction.models.add_baseline("sentence embeddings")
        baseline, _ = transaction.models.find()
        assert baseline.name == "baseline/sentence embeddings"
        assert [model.arm for model in transaction.slots.list_unfinished()] == ["crowd"]
    with pytest.raises(IntegrityError), study.write() as transaction:
        transaction.models.update(baseline.id, **other_type)


def test_answers_come_back_as_they_were_given(store):
    study = start(store)
    task = arrive(study).task
    values = ["3", 3, 0.5, "null", "%s ?", "'); --", "月\n"]
    given = tuple(Answer(f"q{number}", str(value), value) for number, value in enumerate(values))
    with study.write() as transaction:
        transaction.tasks.add_answers(task.id, given)
        assert transaction.tasks.read_submissions()[0].answers == given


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
