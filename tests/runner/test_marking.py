from concurrent.futures import ThreadPoolExecutor

import pytest

from crowdclean import load_study, runner
from crowdclean.core.errors import NotFoundError, SettingsError, StudyError, SubmissionError
from crowdclean.core.states import StudyState
from crowdclean.runner import marking
from crowdclean.runner.chain import read_chain
from crowdclean.runner.jobs import claim_jobs
from crowdclean.runner.start import start_study
from tests.support.marking import TEAM, mark, start_list, undo
from tests.support.studies import SHORTCUTS, describe_study, train_all

ALL_SHORTCUTS = SHORTCUTS["astro"] + SHORTCUTS["sport"]


@pytest.fixture
def study(sqlite_store):
    return start_list(sqlite_store)


def read_decisions(study, step):
    with study.read() as transaction:
        return transaction.models.read_decisions([step.model.id])[step.model.id]


def test_marks_retrain_the_model_and_an_undo_gives_the_first_one_back(study):
    assert mark(study, veto=ALL_SHORTCUTS, endorse=["moon"]) == 1
    assert undo(study, 1, "Bo") == 2
    chain = read_chain(study)
    first, second = chain.steps
    assert (chain.start.scores["ood"]["accuracy"], first.scores["ood"]["accuracy"]) == (0, 1)
    assert second.scores == chain.start.scores
    assert (first.worker.participant, first.is_undone, second.undoes) == ("Ann", True, 1)
    assert (chain.marks, second.model.name) == ({}, "team/2")


def test_batches_sent_at_once_and_twice_are_each_stored_once(store):
    study = start_list(store)
    sent = [(marking.join_team(study).id, word) for word in ALL_SHORTCUTS]

    def send(worker_and_word):
        worker_id, word = worker_and_word
        return marking.send_marks(study, worker_id, "same id", veto=[word])

    with ThreadPoolExecutor(4) as pool:
        numbers = list(pool.map(send, sent + sent))
    assert numbers[:6] == numbers[6:]
    assert sorted(numbers[:6]) == [1, 2, 3, 4, 5, 6]
    assert list(read_chain(study).marks) == sorted(ALL_SHORTCUTS)


def test_the_last_of_a_burst_is_trained_first_and_has_all_marks(study):
    mark(study, veto=["alpha", "moon"], train=False)
    mark(study, endorse=["moon"], veto=["the"], train=False)
    mark(study, take_back=["the"], train=False)
    (claim,) = claim_jobs(study, 1)
    assert claim.model.round == 3
    assert not read_chain(study).is_up_to_date

    study.store.clock.pass_minutes(1)  # The trainer has died.
    train_all(study)
    chain = read_chain(study)
    assert all(step.scores for step in chain.steps)
    decisions = read_decisions(study, chain.last)
    assert (decisions.vetoed, decisions.kept) == (["alpha"], ["moon"])


def test_two_people_who_undo_the_same_step_add_one(study):
    mark(study, veto=["alpha"], train=False)
    assert undo(study, 1, "Ann", train=False) == undo(study, 1, "Bo", train=False) == 2
    with pytest.raises(NotFoundError, match="no step 7"):
        undo(study, 7)


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"veto": ["alpha", "zebra"]}, "does not know 'zebra'"),
        ({"veto": ["alpha"], "take_back": ["alpha"]}, "marked in two ways"),
        ({}, "Nothing is marked"),
        ({"veto": ["alpha", "omega", "north"]}, "at most 2"),
    ],
)
def test_a_batch_that_does_not_fit_is_refused_whole(study, monkeypatch, marks, message):
    monkeypatch.setattr(marking, "MAX_FOCUS_MARKS", 2)
    with pytest.raises(SubmissionError, match=message):
        mark(study, **marks)
    assert read_chain(study).steps == []


def test_no_marks_are_taken_before_the_first_model_or_while_paused(sqlite_store):
    study = start_study(sqlite_store, load_study(describe_study(TEAM)))
    with pytest.raises(StudyError, match="still being trained"):
        mark(study, veto=["alpha"])
    train_all(study)
    runner.set_state(study, StudyState.PAUSED)
    with pytest.raises(StudyError, match="paused"):
        mark(study, veto=["alpha"])


def test_an_exclusion_takes_out_only_that_workers_marks_and_can_be_undone(study):
    mark(study, "Ann", veto=["alpha"])
    mark(study, "Bo", veto=["moon"])
    mark(study, "Ann", veto=["omega"])
    cost = runner.exclude_worker(study, "Bo")
    assert (cost.lost_models, cost.retrained_models) == (("team/2",), ("team/3",))
    assert not any("owed" in line or "People" in line for line in cost.describe())
    with pytest.raises(StudyError, match="excluded"):
        mark(study, "Bo", veto=["puck"])
    mark(study, "Ann", veto=["north"])
    chain = read_chain(study)
    assert [step.is_excluded for step in chain.steps] == [False, True, False, False]
    assert read_decisions(study, chain.steps[2]).vetoed == ["alpha", "omega"]

    runner.restore_worker(study, "Bo")
    train_all(study)
    chain = read_chain(study)
    assert read_decisions(study, chain.last).vetoed == ["alpha", "moon", "north", "omega"]
    assert list(chain.marks) == ["alpha", "moon", "north", "omega"]


def test_a_list_has_no_tree():
    with pytest.raises(SettingsError, match="Remove branches"):
        load_study(describe_study(TEAM | {"branches": [2, 1]}))
