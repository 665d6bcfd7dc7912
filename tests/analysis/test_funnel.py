import random

import pytest

from crowdclean import runner
from crowdclean.analysis.funnel import list_steps, tabulate_funnel
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import StudyState
from crowdclean.report.paper.people import describe_attrition
from tests.support.hand_built import OOD_LABELS, HandBuilt, build_example, list_rows
from tests.support.studies import arrive
from tests.support.together import save, start_class


def test_each_loss_has_its_step_and_its_reason(sqlite_store):
    built = build_example(sqlite_store)  # Nine got a task; one holds it, and one failed a check.
    study = built.study
    runner.join(study)
    runner.answer_consent(study, runner.join(study).id, agreed=False)
    waiting = built.admit()
    runner.set_state(study, StudyState.CLOSED)
    runner.assign_task(study, waiting.id)
    runner.join(study)
    runner.join(study)
    table = tabulate_funnel(built.take_snapshot())
    reached = table[table["reached"]].groupby("step", sort=False)["n"].sum()
    assert list(reached.items()) == [
        ("joined", 14),
        ("consented", 10),
        ("got a task", 9),
        ("sent it", 8),
        ("work in use", 7),
    ]
    assert list_rows(table[~table["reached"]], "step", "reason", "n") == [
        ("consented", "no place on arrival", 2),
        ("consented", "no further than the consent page", 1),
        ("consented", "declined", 1),
        ("got a task", "no free task", 1),
        ("sent it", "still holds the task", 1),
        ("work in use", "failed an attention check", 1),
    ]


def test_marks_that_the_end_of_a_round_took_are_not_said_to_be_sent(sqlite_store):
    study = start_class(sqlite_store)
    save(study, arrive(study), veto=["alpha"])
    arrive(study)
    runner.move_on(study, 1)
    snapshot = Snapshot(study)
    table = tabulate_funnel(snapshot)
    assert list_rows(table.fillna({"reason": ""}), "step", "reason", "n")[2:] == [
        ("got a task", "", 2),
        ("sent it or saved marks", "", 1),
        ("sent it or saved marks", "the round ended", 1),
        ("work in use", "", 1),
    ]
    assert "1 sent a task or had saved marks" in next(describe_attrition(snapshot, table))


def wander(study, rng):
    """Let a new worker go some way through the study, with every chance to stray."""
    worker = runner.join(study)

    def do_task():
        if task := runner.assign_task(study, worker.id).task:
            study.store.clock.now += rng.choice([1, 60, 60, 60])
            if rng.random() < 0.8:
                runner.submit(study, worker.id, task.number, {})

    def take_quiz():
        for attempt in (1, 2):
            runner.answer_quiz(study, worker.id, [rng.choice("yyn")], attempt=attempt)

    for step in (
        lambda: runner.answer_consent(study, worker.id, agreed=rng.random() < 0.9),
        lambda: runner.answer_survey(study, worker.id, {}, when="before"),
        lambda: runner.read_instructions(study, worker.id),
        take_quiz,
        do_task,
        do_task,
    ):
        if rng.random() < 0.07:
            break
        step()
    if rng.random() < 0.1:
        runner.exclude_worker(study, worker.name, reason="Ann Smith asked to withdraw")


@pytest.mark.parametrize("seed", range(3))
def test_the_numbers_add_up_whatever_people_do(sqlite_store, seed):
    sections = {
        "crowd": {"tasks": 2, "min_seconds": 5},
        "quiz": [{"question": "?", "options": ["y", "n"], "answer": "y"}],
        "survey": [{"question": "Age?", "when": "before"}],
    }
    arms = [{"name": name, "branches": [1], "workers": 6} for name in "ab"]
    built = HandBuilt(sqlite_store, arms, **sections)
    built.train("a/0", OOD_LABELS)
    built.train("b/0", OOD_LABELS)
    rng = random.Random(seed)
    for _ in range(40):
        wander(built.study, rng)

    snapshot = built.take_snapshot()
    table = tabulate_funnel(snapshot)
    assert table["reason"].nunique() > 5
    assert "Smith" not in table.to_csv()
    n_before = {"": 40}
    for step in list_steps(snapshot.settings):
        rows = table[table["step"] == step].fillna({"arm": ""})
        assert rows["n"].sum() == sum(n_before.values())
        if "" not in n_before:
            assert rows.groupby("arm")["n"].sum().to_dict() == n_before
        n_before = rows[rows["reached"]].groupby("arm")["n"].sum().to_dict()
    assert sum(n_before.values()) == len({task.worker_id for task in snapshot.used_tasks})
