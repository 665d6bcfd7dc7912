from crowdclean import load_study, runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.results import Results
from crowdclean.rounds.run import run_job
from crowdclean.runner import jobs
from crowdclean.runner.executors import InlineExecutor
from crowdclean.runner.start import restore_study, start_study
from crowdclean.runner.trainer import Trainer
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import arrive, describe_study, send, start, train_all

ONE_SLOT = {"branches": [1]}


def results_of(study):
    return Results(Snapshot(study))


def test_the_next_round_lacks_the_vetoed_words(store):
    study = start(store, {"branches": [1, 1]})
    first = arrive(study)
    vetoes = runner.read_content(study, first.task.model_id).features[:3]
    send(study, first, vetoes)
    second = arrive(study)
    assert second.task is None  # No request trains.
    train_all(study)
    task = runner.assign_task(study, second.worker.id).task
    assert not set(vetoes) & set(runner.read_content(study, task.model_id).features)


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
    assignment = arrive(study)
    send(study, assignment, runner.read_content(study, assignment.task.model_id).features)
    train_all(study)
    assert runner.measure_progress(study).is_finished
    assert results_of(study).curves.query("round == 3 and metric == 'accuracy'")[
        "mean"
    ].tolist() == [0.5, 0.5]
