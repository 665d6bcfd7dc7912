"""A plan's tests must be the report's. So on a run's own paths, the two must agree."""

import pickle

import pytest

from crowdclean.analysis.measures import tabulate_worker_outcomes
from crowdclean.analysis.outcomes import tabulate_outcome_comparisons
from crowdclean.simulation.planning.samples import resize, take_samples
from tests.support.predicting import PREDICT, with_mistakes
from tests.support.simulations import GOLD, simulate

QUICK = {"explainer": "contributions", "branches": [6], "documents": 6, "words": 6}


def compare_own_paths(results):
    """Return the contrasts of each sample, after it has been sent as between processes."""
    samples = pickle.loads(pickle.dumps(take_samples(results.snapshot)))
    return [sample.compare(sample.paths) for sample in samples]


def assert_as_reported(contrasts, table):
    assert [[one.arm, one.against] for one in contrasts] == table[
        ["arm", "against"]
    ].values.tolist()
    assert [one.difference for one in contrasts] == pytest.approx(table["difference"].tolist())
    assert [one.is_clear for one in contrasts] == (table["verdict"] != "unclear").tolist()


def test_accuracy_and_agreement_between_arms_are_tested_as_in_the_report():
    arms = [
        QUICK | {"name": "long", "branches": [6, 1]},
        QUICK | {"name": "alike", "workers": 2},
        QUICK | {"name": "poor", "simulate": {"error": 0.9}},
    ]
    results = simulate(arms, gold=GOLD, simulate={"error": 0.05})
    accuracy, agreement = compare_own_paths(results)
    assert_as_reported(accuracy, results.comparisons.query("primary and kind == 'arm'"))
    snapshot = results.snapshot
    outcomes = tabulate_outcome_comparisons(snapshot, tabulate_worker_outcomes(snapshot))
    assert_as_reported(agreement, outcomes.query("outcome == 'agreement: topic'"))
    assert (
        {one.is_clear for one in agreement} == {one.is_clear for one in accuracy} == {True, False}
    )

    resized = resize(snapshot.settings, 10)
    assert [arm.n_slots for arm in resized.arm] == [20, 20, 10]


def test_a_single_arm_is_set_against_the_uncleaned_model():
    results = simulate(QUICK, gold=GOLD)
    (accuracy,) = compare_own_paths(results)
    assert_as_reported(accuracy, results.comparisons.query("primary and kind == 'start'"))


@pytest.mark.parametrize(("errors", "kind"), [([0, 0.05, 0.9], "arm"), ([0], "chance")])
def test_guesses_are_tested_as_in_the_report(errors, kind):
    arms = []
    for error in errors:
        arms.append(PREDICT | {"name": str(error), "workers": 6, "simulate": {"error": error}})
    results = simulate(arms, data=with_mistakes())
    (guesses,) = compare_own_paths(results)
    reported = results.task_tables["predict_comparisons"]
    assert_as_reported(guesses, reported[reported["kind"] == kind])
    assert any(one.is_clear for one in guesses)
    assert resize(results.snapshot.settings, 10).n_people == 10 * len(errors)
