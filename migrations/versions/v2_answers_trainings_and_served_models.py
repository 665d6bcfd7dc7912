"""The format of release 0.2: answers to any question, every training kept, and served models.

Votes become answers, and a model's results move to its trainings. Gold standards and baselines
become types of models. A study gets a history, and tables for the models that it serves.
"""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from alembic import op

from crowdclean.migrations import tables_of_v2
from crowdclean.migrations.settings_of_v1 import write_out_defaults

revision = "v2"
down_revision = "v1"

# The log odds of a veto, and of a feature that was left standing.
_VETO = 1.386294
_KEEP = 0.405465

_studies = sa.table("studies", sa.column("id"), sa.column("settings", sa.JSON))
_models = sa.table(
    "models",
    sa.column("id"),
    sa.column("study_id"),
    sa.column("arm"),
    sa.column("path"),
    sa.column("gold"),
    sa.column("round"),
    sa.column("content", sa.JSON),
    sa.column("decisions", sa.JSON),
    sa.column("summary", sa.JSON),
)
_tasks = sa.table("tasks", sa.column("id"), sa.column("study_id"), sa.column("draft", sa.JSON))
_votes = sa.table("votes", sa.column("task_id"), sa.column("feature"), sa.column("verdict"))


def upgrade() -> None:
    """Change the tables, and rewrite every study's rows in them."""
    _separate_model_types()
    op.add_column("studies", sa.Column("definitions", sa.JSON()))
    tables_of_v2.create_events()
    _extend_workers()
    parts_sent_at = sa.Column("parts_sent_at", sa.JSON(), nullable=False, server_default="[]")
    op.add_column("tasks", parts_sent_at)
    answers = tables_of_v2.create_answers()
    for study_id, settings in op.get_bind().execute(sa.select(_studies)).all():
        arms = {arm["name"]: arm for arm in settings["arm"]}
        _convert_settings(study_id, settings)
        _convert_models(study_id, arms)
        _convert_drafts(study_id)
        _copy_votes(study_id, answers, is_trust=settings["arm"][0]["task"] == "trust")
    op.drop_table("votes")
    _separate_trainings()
    op.drop_table("predictions")
    for column in ("scores", "decisions", "basis", "summary"):
        op.drop_column("models", column)
    tables_of_v2.create_deployment_tables()


def _separate_model_types() -> None:
    """In v1 a gold standard was a model of the arm "", named by its path. It had no baselines."""
    with op.batch_alter_table("models") as table:
        table.add_column(sa.Column("gold", sa.Text()))
        table.add_column(sa.Column("baseline", sa.Text()))
        table.alter_column("arm", nullable=True)
        table.alter_column("path", nullable=True)
        table.alter_column("sheet", new_column_name="content", nullable=True)
        table.alter_column("judgements", new_column_name="decisions")
        table.alter_column("portrait", new_column_name="summary")
    is_gold = _models.c.arm == ""
    op.execute(_models.update().where(is_gold).values(gold=_models.c.path, arm=None, path=None))
    with op.batch_alter_table("models") as table:
        table.create_unique_constraint(op.f("uq_models_study_id_gold"), ["study_id", "gold"])
        table.create_unique_constraint(
            op.f("uq_models_study_id_baseline"), ["study_id", "baseline"]
        )
        table.create_check_constraint(
            op.f("ck_models_arm_gold_or_baseline"),
            "CASE WHEN arm IS NULL THEN (gold IS NULL) <> (baseline IS NULL) "
            "ELSE gold IS NULL AND baseline IS NULL END",
        )


def _extend_workers() -> None:
    """In v1 being turned away was final, so the outcome was the only record of it."""
    for name in ("seen_waiting_at", "turned_away_at", "readmitted_until"):
        op.add_column("workers", sa.Column(name, sa.Double()))
    op.create_index(
        op.f("ix_workers_study_id_seen_waiting_at"), "workers", ["study_id", "seen_waiting_at"]
    )
    op.execute("UPDATE workers SET turned_away_at = joined_at WHERE outcome = 'full'")


def _convert_settings(study_id: int, settings: dict[str, Any]) -> None:
    write_out_defaults(settings)
    own_row = _studies.update().where(_studies.c.id == study_id)
    op.get_bind().execute(own_row, {"settings": settings})


def _convert_models(study_id: int, arms: Mapping[str, Any]) -> None:
    connection = op.get_bind()
    for model in connection.execute(_models.select().where(_models.c.study_id == study_id)).all():
        content: Any = sa.null()
        if model.round > 0:
            content = {"explanations": list(map(_convert_card, model.content["cards"]))}
            if arms[model.arm]["task"] == "trust":
                content["models"] = arms[model.arm]["compare"]
        values = {"content": content}
        if model.decisions:
            values["decisions"] = _convert_judgements(model.decisions)
        if model.summary:
            for example in model.summary["examples"]:
                example["explanation"] = _convert_card(example.pop("card"))
            values["summary"] = model.summary
        connection.execute(_models.update().where(_models.c.id == model.id).values(values))


def _convert_judgements(judgements: Mapping[str, Any]) -> dict[str, Any]:
    """Return, as log odds, what v1 stored as the latest belief from 0 to 1 in each feature."""
    asked_again = set(judgements["asked_again"])
    evidence = {}
    for feature, belief in judgements["belief"].items():
        if belief < 0.5:
            evidence[feature] = -_VETO
        else:
            n_rounds = 2 if feature in asked_again else 1
            evidence[feature] = _KEEP * (2 * belief - 1) * n_rounds
    return {"evidence": evidence}


def _convert_card(card: Mapping[str, Any]) -> dict[str, Any]:
    """Return the explanation that v1 stored as a card with a list of reasons."""
    weights = {}
    conditions = {}
    for reason in card["reasons"]:
        weights[reason["feature"]] = reason["weight"]
        if reason["conditions"]:
            conditions[reason["feature"]] = reason["conditions"]
    return {
        "document_id": card["document"],
        "label": card["label"],
        "weights": weights,
        "conditions": conditions,
        "flipped": card["flipped"],
    }


def _convert_drafts(study_id: int) -> None:
    """A draft now holds the form's fields under their own names."""
    connection = op.get_bind()
    for task in connection.execute(_tasks.select().where(_tasks.c.study_id == study_id)).all():
        draft = dict(task.draft)
        if "vetoes" in draft:
            draft["veto"] = draft.pop("vetoes")
        for number, answer in enumerate(draft.pop("checks", [])):
            draft[f"check-{number}"] = [answer]
        if draft != task.draft:
            connection.execute(_tasks.update().where(_tasks.c.id == task.id).values(draft=draft))


def _copy_votes(study_id: int, answers: sa.Table, *, is_trust: bool) -> None:
    """In v1 a trust choice was a keep for the chosen model and a veto for the other."""
    of_study = sa.select(_tasks.c.id).where(_tasks.c.study_id == study_id)
    votes = op.get_bind().execute(_votes.select().where(_votes.c.task_id.in_(of_study)))
    rows = []
    for task_id, feature, verdict in votes.all():
        if not is_trust:
            rows.append({"task_id": task_id, "question": "mark", "item": feature, "value": verdict})
        elif verdict == "keep":
            rows.append({"task_id": task_id, "question": "choice", "item": "", "value": feature})
    if rows:
        op.get_bind().execute(answers.insert(), rows)


def _separate_trainings() -> None:
    """In v1 a model had one result, which training it again replaced."""
    op.add_column("models", sa.Column("training_id", sa.Integer()))
    op.add_column("models", sa.Column("shown_training_id", sa.Integer()))
    trainings = tables_of_v2.create_trainings()
    probabilities = tables_of_v2.create_probabilities()
    connection = op.get_bind()
    models = sa.Table("models", sa.MetaData(), autoload_with=connection)
    predictions = sa.Table("predictions", sa.MetaData(), autoload_with=connection)

    training_ids: dict[int, int] = {}
    standing = models.select().where(models.c.state != "discarded").order_by(models.c.round)
    for model in connection.execute(standing).all():
        parent_id = training_ids.get(model.parent_id)
        if model.state == "grown":
            training_ids[model.id] = _add_training(trainings, model, parent_id)
        values = {"training_id": training_ids.get(model.id), "shown_training_id": parent_id}
        connection.execute(models.update().where(models.c.id == model.id).values(values))

    rows = sa.select(models.c.training_id, predictions.c.split, predictions.c.probabilities)
    rows = rows.where(predictions.c.model_id == models.c.id, models.c.training_id.is_not(None))
    connection.execute(probabilities.insert().from_select(probabilities.c.keys(), rows))


def _add_training(trainings: sa.Table, model: Any, parent_id: int | None) -> int:
    connection = op.get_bind()
    tasks = sa.table("tasks", sa.column("id"), sa.column("model_id"), sa.column("state"))
    own = sa.select(tasks.c.id).where(tasks.c.model_id == model.id, tasks.c.state == "accepted")
    values = {
        "model_id": model.id,
        "parent_id": parent_id,
        "task_ids": sorted(connection.scalars(own)),
        "basis": model.basis,
        "scores": model.scores,
        "decisions": model.decisions,
        "summary": model.summary,
    }
    insert = trainings.insert().values(values).returning(trainings.c.id)
    return int(connection.execute(insert).scalar_one())
