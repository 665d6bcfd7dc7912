"""Under Dawid-Skene, an excluded worker has had a say in how far everyone else was trusted."""

import pytest

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.results import Results
from tests.support.studies import RELEVANT, arrive, send, start, train_all

ARM = {"branches": [3, 1], "workers": 2, "aggregate": "dawid-skene", "explainer": "contributions"}


def run_study(store, name="tiny", *, backwards=True, arm=ARM):
    """Return a finished study in which w0001, on the first path, may have voted backwards."""
    study = start(store, arm, name=name)
    for number in range(12):
        assignment = arrive(study)
        shown = runner.read_content(study, assignment.task.model_id).features
        vetoes = [word for word in shown if word not in RELEVANT]
        if number == 0 and backwards:
            vetoes = [word for word in shown if word in RELEVANT]
        elif number % 2:
            vetoes = vetoes[1:]  # A slip, so that reliability has a tie to settle.
        send(study, assignment, vetoes)
        train_all(study)
    return study


def list_decisions(snapshot):
    return {model.name: snapshot.decisions[model.id] for model in snapshot.scored}


def exclude(study):
    cost = runner.exclude_worker(study, "w0001", regrow=False)
    train_all(study)
    return cost


def test_no_influence_remains_on_other_paths(sqlite_store):
    misled = run_study(sqlite_store)
    sound = run_study(sqlite_store, "sound", backwards=False)
    before = list_decisions(Snapshot(misled))
    assert before["crowd/2"] != list_decisions(Snapshot(sound))["crowd/2"]

    cost = exclude(misled)
    exclude(sound)
    assert cost.retrained_models == ("crowd/2", "crowd/3", "crowd/2.1", "crowd/3.1")
    after = list_decisions(Snapshot(misled))
    for name in ("crowd/2", "crowd/3"):
        assert after[name] == list_decisions(Snapshot(sound))[name]
    assert len(Snapshot(misled).models) == 7  # Retraining made no second set of children.

    runner.restore_worker(misled, "w0001")
    assert list_decisions(Snapshot(misled)) == before
    assert not Snapshot(misled).affected


def test_work_on_discarded_models_teaches_no_reliability(sqlite_store):
    study = run_study(sqlite_store)
    runner.exclude_worker(study, "w0001")
    train_all(study)
    while (assignment := arrive(study)).task:
        send(study, assignment)
        train_all(study)
    snapshot = Snapshot(study)
    regrown = snapshot.find_model("crowd/1.1~1")
    assert set(snapshot.trainings[regrown.id][-1].basis) == snapshot.used_ids


def test_models_whose_workers_saw_a_changed_model_are_marked(sqlite_store):
    study = run_study(sqlite_store)
    before = list_decisions(Snapshot(study))
    exclude(study)
    results = Results(Snapshot(study))
    after = list_decisions(results.snapshot)
    changed = [name for name in ("crowd/2", "crowd/3") if after[name] != before[name]]
    assert changed
    for shown in (results, results.replay(jobs=1)):
        assert shown.models.query("affected_by_exclusion")["parent"].tolist() == changed


def test_a_majority_has_nothing_to_retrain_or_mark(sqlite_store):
    study = run_study(sqlite_store, arm=ARM | {"aggregate": "majority"})
    assert not exclude(study).retrained_models
    assert not Snapshot(study).affected


def test_a_replay_is_free_of_the_worker_even_before_anything_is_retrained(sqlite_store):
    study = run_study(sqlite_store)
    runner.exclude_worker(study, "w0001", regrow=False)
    early = Results(Snapshot(study)).replay(jobs=1).snapshot
    train_all(study)
    stored = Snapshot(study)
    late = Results(stored).replay(jobs=1).snapshot
    for replayed in (early, late):
        assert (replayed.decisions, replayed.scores) == (stored.decisions, stored.scores)
        assert (replayed.affected, replayed.reanalysis) == (stored.affected, None)


@pytest.fixture
def excluded_by_first_release(sqlite_store):
    """Version 0.1 discarded the worker's own path, and left the other paths as they were."""
    study = run_study(sqlite_store)
    with study.write() as transaction:
        transaction.workers.update(transaction.workers.get_named("w0001"), exclusion="a bot")
        transaction.tasks.update(transaction.tasks.find()[0], state="excluded")
        for model in transaction.models.find():
            if model.name in ("crowd/1", "crowd/1.1"):
                transaction.models.update(model.id, state="discarded", shown_training_id=None)
                transaction.slots.remove(model.id)
    return study


def test_what_the_first_release_left_is_marked_and_a_replay_mends_it(excluded_by_first_release):
    results = Results(Snapshot(excluded_by_first_release))
    assert results.models["affected_by_exclusion"].sum() == 4
    again = results.replay(jobs=1)
    assert set(again.models.query("affected_by_exclusion")["round"]) == {2}
    assert "without the excluded work" in again.snapshot.reanalysis
