import numpy as np
import pytest

from crowdclean.core.votes import Vote
from crowdclean.tasks.aggregation.reliability import measure_reliability

RIGHT = ["keep", "veto"] * 20


def cast(worker, marks, prefix="word"):
    return [Vote(worker, f"{prefix}{number}", mark) for number, mark in enumerate(marks)]


def cast_for_crowd(marks=RIGHT, prefix="word"):
    return [*cast("a", marks, prefix), *cast("b", marks, prefix), *cast("c", marks, prefix)]


def test_words_that_nobody_else_saw_give_no_figure():
    votes = cast_for_crowd() + cast("spam", ["veto"] * 100, "own")
    assert measure_reliability([votes])["spam"] == (None, 0)


def test_agreeing_with_oneself_in_several_tasks_is_no_evidence():
    assert measure_reliability([cast("a", RIGHT) * 3]) == {"a": (None, 0)}


def test_a_tiny_overlap_gives_no_figure():
    votes = cast_for_crowd() + cast("d", RIGHT[:4]) + cast("d", ["veto"] * 100, "own")
    assert measure_reliability([votes])["d"] == (None, 4)


def test_an_overlap_of_one_kind_gives_no_figure():
    votes = cast_for_crowd(["veto"] * 40) + cast("spam", ["veto"] * 40)
    assert measure_reliability([votes])["spam"] == (None, 40)


@pytest.mark.parametrize(
    ("marks", "expected"),
    [(RIGHT, 1), (["veto"] * 40, 0.5), (["keep"] * 40, 0.5), (RIGHT[::-1], 0)],
)
def test_the_figure_is_the_agreement_with_the_others(marks, expected):
    votes = cast_for_crowd() + cast("d", marks) + cast("d", ["veto"] * 100, "own")
    assert measure_reliability([votes])["d"] == pytest.approx((expected, 40))


def test_crossing_out_everything_is_guessing_even_if_most_words_deserve_it():
    votes = cast_for_crowd(["keep"] * 10 + ["veto"] * 90) + cast("spam", ["veto"] * 100)
    assert measure_reliability([votes])["spam"].value == pytest.approx(0.5)


def test_it_recovers_the_accuracy_of_noisy_workers():
    rng = np.random.default_rng(0)
    is_kept = rng.random(2000) < 0.3
    accuracies = {"a": 0.95, "b": 0.9, "c": 0.9, "d": 0.85, "e": 0.7, "f": 0.5}
    votes = []
    for worker, accuracy in accuracies.items():
        keeps = is_kept ^ (rng.random(2000) > accuracy)
        votes += cast(worker, np.where(keeps, "keep", "veto").tolist())
    found = {worker: found.value for worker, found in measure_reliability([votes]).items()}
    assert found == pytest.approx(accuracies, abs=0.04)


def test_comparisons_are_made_within_each_arm_and_then_pooled():
    first = cast_for_crowd() + cast("d", RIGHT)
    second = cast_for_crowd(RIGHT[::-1]) + cast("d", RIGHT)
    assert measure_reliability([first, second, []])["d"] == pytest.approx((0.5, 80), abs=0.01)
