import pytest

import crowdclean
from crowdclean import runner
from crowdclean.core.states import StudyState
from tests.support.predicting import PREDICT, guess, with_mistakes
from tests.support.simulations import simulate
from tests.support.studies import describe_study, start, train_all

TWO_ARMS = [PREDICT | {"name": "explained"}, PREDICT | {"name": "control", "explainer": "none"}]


def read(store):
    return crowdclean.open_results("tiny", db=store.url)


def answer_by_arm(content, new):
    """Workers with explanations know the model's answer, and the others only the true class."""
    return new.prediction if content.explanations[0].weights else new.true_class


def test_arms_are_tested_only_once_they_have_ended(sqlite_store):
    study = start(sqlite_store, [arm | {"workers": 4} for arm in TWO_ARMS], data=with_mistakes())
    assert read(sqlite_store).answer.headline == "There is no result yet."
    assert read(sqlite_store).task_tables["predict"].empty

    for _ in range(4):
        guess(study, answer_by_arm)
    early = read(sqlite_store)
    assert "100% in “explained” so far (2 of 4 workers)" in early.answer.headline
    assert "clearly" not in early.answer.headline
    assert set(early.task_tables["predict_comparisons"]["verdict"]) == {"untested"}

    for _ in range(4):
        guess(study, answer_by_arm)
    train_all(study)
    results = read(sqlite_store)
    assert results.answer.headline == (
        "The share of the model's answers that were guessed right was 100% in “explained” and 50% "
        "in “control”. “explained” did clearly better than “control”. Always answering the true "
        "class would give 50%. “explained” did clearly better than that. “control” did not "
        "clearly differ from that."
    )
    control = results.task_tables["predict"].set_index("arm").loc["control"]
    assert (control.share_when_right, control.share_when_wrong, control.n_guesses) == (1, 0, 32)
    assert control.low < 0.5 < control.high
    between, explained, _ = results.task_tables["predict_comparisons"].itertuples()
    assert (between.arm, between.against, between.verdict) == ("control", "explained", "worse")
    assert between.difference == pytest.approx(-0.5)
    assert explained.p_corrected == pytest.approx(2 * explained.p)


def test_a_study_that_is_closed_after_one_worker_claims_nothing(sqlite_store):
    study = start(sqlite_store, PREDICT, data=with_mistakes())
    guess(study, lambda _, new: new.prediction)
    runner.set_state(study, StudyState.CLOSED)
    answer = read(sqlite_store).answer
    assert "100% in “crowd” (stopped at 1 of 3 workers)" in answer.headline
    assert "clearly" not in answer.headline
    assert "one worker gives no interval" in answer.details[0]


def test_an_excluded_worker_leaves_the_share_and_their_task_goes_to_another(sqlite_store):
    study = start(sqlite_store, PREDICT | {"workers": 2}, data=with_mistakes())
    guess(study, lambda _, new: new.true_class)
    guess(study, lambda _, new: new.prediction)
    train_all(study)
    runner.exclude_worker(study, "w0001", reason="careless")
    assert read(sqlite_store).task_tables["predict"]["share_right"].tolist() == [1]
    guess(study, lambda _, new: new.prediction)
    assert set(read(sqlite_store).task_tables["guesses"]["worker"]) == {"w0002", "w0003"}


def test_simulated_workers_go_by_what_their_arm_shows():
    arms = [
        PREDICT | {"name": "explained", "workers": 6, "documents": 6},
        PREDICT | {"name": "control", "workers": 6, "documents": 6, "explainer": "none"},
        PREDICT | {"name": "blind", "workers": 6, "hide": ["prediction"]},
        PREDICT | {"name": "contrary", "workers": 6, "documents": 6, "simulate": {"error": 1.0}},
    ]
    results = simulate(arms, data=with_mistakes())
    shares = results.task_tables["predict"].set_index("arm")["share_right"]
    assert shares["explained"] > 0.9
    assert shares["control"] > 0.75
    assert 0.3 < shares["blind"] < 0.7
    assert shares["contrary"] < 0.1
    assert results.answer.headline.startswith("Simulated")
    assert "add up the clues" in results.answer.caveats[0]


def test_a_sweep_finds_the_share_and_the_power_between_arms():
    study = describe_study(TWO_ARMS, data=with_mistakes())
    swept = crowdclean.sweep(study, {"simulate.error": [0.0, 1.0]}, seeds=1, jobs=1)
    explained = swept.summary.query("arm == 'explained'")["share_right"].tolist()
    assert explained[0] > 0.8 > 0.2 > explained[1]
    assert set(swept.power["against"]) == {"explained", "true class"}
