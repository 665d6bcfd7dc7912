from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from crowdclean import load_study, runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import StudyError, SubmissionError
from crowdclean.core.states import Outcome, Stage, StudyState, TaskState
from crowdclean.report.results import Results
from crowdclean.rounds.run import run_job
from crowdclean.runner import jobs
from crowdclean.runner.executors import InlineExecutor
from crowdclean.runner.start import restore_study, start_study
from crowdclean.runner.trainer import Trainer
from crowdclean.storage import Store
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import arrive, describe_study, make_posts, send, start, train_all

ONE_SLOT = {"branches": [1]}


def results_of(study):
    return Results(Snapshot(study))


def test_the_next_round_lacks_the_vetoed_words(store):
    study = start(store, {"branches": [1, 1]})
    first = arrive(study)
    vetoes = runner.read_content(study, first.task.model_id).features[:3]
    send(study, first, vetoes)
    assert arrive(study).task is None  # No request trains.
    train_all(study)
    assert not set(vetoes) & set(runner.read_content(study, arrive(study).task.model_id).features)


def test_sending_twice_stores_one_set_of_votes(store):
    study = start(store)
    place = arrive(study)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: send(study, place), range(4))) == {TaskState.ACCEPTED}
    votes = results_of(study).votes
    send(study, place, [])
    assert results_of(study).votes.equals(votes)
    assert list(votes["feature"]) == sorted(
        runner.read_content(study, place.task.model_id).features
    )


def test_a_vote_on_a_word_that_was_not_shown_is_refused(store):
    study = start(store)
    place = arrive(study)
    with pytest.raises(SubmissionError, match="'unshown' was not shown"):
        send(study, place, ["unshown"])
    assert results_of(study).votes.empty
    assert send(study, place) is TaskState.ACCEPTED


@pytest.mark.parametrize(("n_slots", "n_arrivals"), [(1, 2), (20, 40)])
def test_arrivals_at_once_never_outnumber_the_slots(store, clock, n_slots, n_arrivals):
    start(store, {"branches": [1], "workers": n_slots})
    with Store(store.url, clock=clock) as second, ThreadPoolExecutor(n_arrivals) as pool:
        places = list(
            pool.map(lambda n: arrive((store, second)[n % 2].get_study("tiny")), range(n_arrivals))
        )
    assert sum(place.task is not None for place in places) == n_slots


def test_the_next_worker_waits_for_an_abandoned_task(store, clock):
    study = start(store, ONE_SLOT)
    leaver, waiter = arrive(study), arrive(study)
    assert (waiter.task, waiter.wait_left_seconds) == (None, 12 * 60)
    clock.pass_minutes(10)
    assert runner.assign_task(study, waiter.worker.id).task.model_id == leaver.task.model_id


def test_activity_renews_a_lease_and_waiting_is_bounded(store, clock):
    study = start(store, ONE_SLOT)
    active, waiter = arrive(study), arrive(study)
    for _ in range(2):
        clock.pass_minutes(7)
        runner.save_draft(study, active.worker.id, 1, {})
        place = runner.assign_task(study, waiter.worker.id)
        assert place.task is None
    assert place.worker.outcome is Outcome.FULL


@pytest.mark.parametrize(
    ("slot_is_taken", "state"), [(False, TaskState.ACCEPTED), (True, TaskState.LATE)]
)
def test_late_work_is_kept_and_used_only_if_the_slot_is_free(store, clock, slot_is_taken, state):
    study = start(store, ONE_SLOT)
    slow = arrive(study)
    clock.pass_minutes(30)
    if slot_is_taken:
        arrive(study)
    else:
        runner.free_slot(study, slow.worker.name)
    assert send(study, slow) is state
    assert set(results_of(study).votes["used"]) == {not slot_is_taken}
    assert runner.assign_task(study, slow.worker.id).worker.outcome is Outcome.DONE


def test_a_late_arrival_at_a_full_study_leaves_at_once(store):
    study = start(store, ONE_SLOT)
    send(study, arrive(study))
    assert runner.join(study).outcome is Outcome.FULL


@pytest.mark.parametrize("crowd", [{"attention_checks": 2}, {"min_seconds": 30}])
def test_work_that_fails_a_check_is_stored_and_its_slot_reopens(store, crowd):
    study = start(store, ONE_SLOT, crowd=crowd)
    assert (
        send(study, arrive(study), checks=["wrong"] * crowd.get("attention_checks", 0))
        is TaskState.FAILED_CHECK
    )
    train_all(study)
    assert set(results_of(study).votes["used"]) == {False}
    assert results_of(study).curves["round"].max() == 0
    assert arrive(study).task is not None


def test_arms_stay_balanced_counting_live_work(store):
    study = start(store, [{"name": name, "branches": [6]} for name in "abc"])
    order = []
    for number in range(15):
        place = arrive(study)
        if number % 2:
            send(study, place)
        order.append(results_of(study).tasks["arm"].iloc[-1])
    assert all(set(order[start : start + 3]) == set("abc") for start in range(0, 15, 3))
    assert len({tuple(order[start : start + 3]) for start in range(0, 15, 3)}) > 1


@pytest.mark.parametrize(("same_path", "rounds"), [(False, {1: 2}), (True, {1: 2, 2: 2})])
def test_one_person_works_twice_on_a_path_only_if_allowed(store, same_path, rounds):
    study = start(store, crowd={"tasks": 10, "same_path": same_path})
    place = arrive(study)
    while place.task:
        send(study, place)
        train_all(study)
        place = runner.assign_task(study, place.worker.id)
    assert Counter(results_of(study).tasks["round"]) == rounds
    assert place.worker.outcome is Outcome.DONE


def test_pause_holds_arrivals_and_close_turns_them_away(store):
    study = start(store)
    under_way = arrive(study)
    runner.set_state(study, StudyState.PAUSED)
    waiter = arrive(study)
    assert (waiter.task, waiter.worker.stage) == (None, Stage.TASK)
    runner.set_state(study, StudyState.RUNNING)
    assert runner.assign_task(study, waiter.worker.id).task is not None
    runner.set_state(study, StudyState.CLOSED)
    assert runner.join(study).outcome is Outcome.FULL
    assert send(study, under_way) is TaskState.ACCEPTED


@pytest.mark.parametrize("regrow", [False, True])
def test_excluding_a_worker_takes_back_the_models_built_on_their_work(store, regrow):
    study = start(store)

    def fill():
        while (place := arrive(study)).task:
            send(study, place)
            train_all(study)

    fill()
    n_votes = len(results_of(study).votes)
    assert runner.exclude_worker(study, "w0001", reason="a bot", regrow=regrow) == 2
    assert len(results_of(study).votes) == n_votes
    assert set(results_of(study).curves["n"]) == {1}
    fill()
    states = results_of(study).models.set_index("model")["state"].to_dict()
    assert states["crowd/1.1"] == "discarded"
    assert (states["crowd/1"], states.get("crowd/1.1~1")) == (
        ("grown", "grown") if regrow else ("discarded", None)
    )
    assert runner.measure_progress(study).is_finished


def test_a_result_from_excluded_votes_is_not_saved(store):
    study = start(store, ONE_SLOT)
    send(study, arrive(study))
    (claim,) = jobs.claim_jobs(study, 1)
    runner.exclude_worker(study, "w0001")
    send(study, arrive(study), [])
    jobs.save_result(study, claim, run_job(PreparedStudy(restore_study(study)), claim.job))
    train_all(study)
    assert results_of(study).models["n_vetoed"].tolist() == [0, 0]


def test_a_dead_trainers_claim_lapses_and_saving_twice_changes_nothing(store, clock):
    study = start_study(store, load_study(describe_study()))
    (claim,) = jobs.claim_jobs(study, 1)
    assert not Trainer(InlineExecutor()).step([study], wait_seconds=0)
    clock.now += jobs.CLAIM_SECONDS
    train_all(study)
    jobs.save_result(study, claim, run_job(PreparedStudy(restore_study(study)), claim.job))
    assert results_of(study).models["round"].tolist() == [0, 1, 1]


def test_with_every_word_vetoed_the_study_goes_on(store):
    study = start(store, {"branches": [1, 1, 1], "documents": 40, "words": 20})
    place = arrive(study)
    send(study, place, runner.read_content(study, place.task.model_id).features)
    train_all(study)
    assert runner.measure_progress(study).is_finished
    assert results_of(study).curves.query("round == 3 and metric == 'accuracy'")[
        "mean"
    ].tolist() == [0.5, 0.5]


def test_a_started_study_is_frozen_and_the_change_is_named(store):
    study = start(store)
    assert start_study(store, load_study(describe_study())).id == study.id
    with pytest.raises(StudyError, match=r"arm\[1\].words was 4 and is now 5"):
        start_study(store, load_study(describe_study({"words": 5})))
    with pytest.raises(StudyError, match="the data of 'ood' differs"):
        start_study(store, load_study(describe_study(data={"ood": make_posts(30, 4)})))


def test_the_database_gives_the_data_back_whole(store):
    texts = [f"{text} nul\0 \ud83d 🚀 \\u0000" for text in make_posts(20, 1)["text"]]
    posts = pd.DataFrame({"text": texts, "label": ["007", "null"] * 10}, dtype=object)
    given = load_study(describe_study(data={"train": posts, "test": None, "ood": None}))
    assert restore_study(start_study(store, given)).dataset == given.dataset
