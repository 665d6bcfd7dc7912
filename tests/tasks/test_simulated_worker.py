from collections import Counter

import numpy as np
import pytest

from crowdclean.explainers.explanation import Explanation
from crowdclean.settings import Settings
from crowdclean.tasks.content import TaskContent
from crowdclean.tasks.simulated_worker import SimulatedWorker

WORDS = [f"word{number}" for number in range(2000)]
RELEVANT = set(WORDS[:500])
TEN_WORDS = Explanation(label="astro", weights=dict.fromkeys(WORDS[:10], 1.0))
HUNDRED_WORDS = TaskContent((TEN_WORDS,) * 10)


def make_workers(n_workers, *, seed=0, min_seconds=0, **simulate):
    settings = Settings(
        name="s",
        seed=seed,
        data={"train": "train.csv"},
        arm=[{"name": "a"}],
        crowd={"min_seconds": min_seconds},
        simulate={"error": 0} | simulate,
    )
    return [SimulatedWorker(settings, RELEVANT, number) for number in range(n_workers)]


def find_mistakes(worker):
    return {word for word in WORDS if worker.keeps(word) != (word in RELEVANT)}


def measure_error(worker):
    return len(find_mistakes(worker)) / len(WORDS)


def test_a_worker_without_error_keeps_exactly_the_relevant_features():
    (worker,) = make_workers(1)
    assert set(filter(worker.keeps, WORDS)) == RELEVANT


def test_error_flips_keeps_and_vetoes_alike():
    (worker,) = make_workers(1, error=0.2)
    mistakes = find_mistakes(worker)
    assert len(mistakes & RELEVANT) / 500 == pytest.approx(0.2, abs=0.05)
    assert len(mistakes - RELEVANT) / 1500 == pytest.approx(0.2, abs=0.03)


def test_votes_depend_on_the_seed_and_the_workers_number_alone():
    first, second = map(find_mistakes, make_workers(2, error=0.2))
    (again,) = map(find_mistakes, make_workers(1, error=0.2))
    (reseeded,) = map(find_mistakes, make_workers(1, error=0.2, seed=1))
    assert first == again
    assert first != second
    assert first != reseeded


def test_skill_spreads_the_workers_errors_evenly():
    workers = make_workers(1000, error=0.2, skill_spread=0.5)
    quartiles = np.quantile([worker.error for worker in workers], [0, 0.25, 0.5, 0.75, 1])
    assert quartiles == pytest.approx([0.1, 0.15, 0.2, 0.25, 0.3], abs=0.01)
    worst = max(workers, key=lambda worker: worker.error)
    assert measure_error(worst) == pytest.approx(0.3, abs=0.03)


def test_spamming_and_dropping_out_are_as_common_as_set_and_independent():
    workers = make_workers(2000, spammers=0.2, dropouts=0.6)
    spams = np.array([worker.is_spammer for worker in workers])
    leaves = np.array([worker.drops_out for worker in workers])
    assert spams.mean() == pytest.approx(0.2, abs=0.03)
    assert leaves.mean() == pytest.approx(0.6, abs=0.03)
    assert (spams & leaves).mean() == pytest.approx(0.12, abs=0.03)


def test_a_spammer_votes_at_random_even_on_misjudged_features():
    (spammer,) = make_workers(1, spammers=1, misjudged=1)
    assert measure_error(spammer) == pytest.approx(0.5, abs=0.03)


def test_workers_misjudge_the_same_features_nine_times_in_ten():
    first, second = map(find_mistakes, make_workers(2, misjudged=0.3))
    assert len(first) / len(WORDS) == pytest.approx(0.3 * 0.9, abs=0.03)
    assert len(first & second) / len(first) == pytest.approx(0.9, abs=0.04)


def test_only_spammers_fail_checks_and_they_guess_among_four_options():
    asked = ["circle", "star"] * 1000
    (careless,) = make_workers(1, error=1)
    (spammer,) = make_workers(1, spammers=1)
    assert careless.answer_checks(asked) == asked
    is_right = np.array(spammer.answer_checks(asked)) == np.array(asked)
    assert is_right.mean() == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(("spammers", "minutes"), [(0, 3.6), (1, 0.9)])
def test_a_hundred_words_take_the_papers_time_and_a_spammer_a_quarter_of_it(spammers, minutes):
    (worker,) = make_workers(1, spammers=spammers)
    seconds = [worker.draw_seconds(HUNDRED_WORDS) for _ in range(3000)]
    assert np.mean(seconds) / 60 == pytest.approx(minutes, rel=0.02)


def test_only_spammers_are_faster_than_the_study_allows():
    (careful,) = make_workers(1, min_seconds=1000)
    (spammer,) = make_workers(1, min_seconds=1000, spammers=1)
    assert spammer.draw_seconds(HUNDRED_WORDS) < 1000 < careful.draw_seconds(HUNDRED_WORDS)


def make_unsure_workers(n_workers, **crowd):
    study = {"name": "s", "data": {"train": "t"}, "arm": [{"name": "a"}], "simulate": crowd}
    settings = Settings.model_validate(study)
    return [SimulatedWorker(settings, {"moon"}, number) for number in range(n_workers)]


def test_an_unsure_worker_leaves_that_share_unmarked_and_marks_the_rest_as_before():
    (sure,) = make_unsure_workers(1, error=0.2)
    (unsure,) = make_unsure_workers(1, error=0.2, unsure=0.3)
    pairs = Counter((sure.mark("moon"), unsure.mark("moon")) for _ in range(4000))
    expected = {
        ("endorse", "endorse"): 0.8 * 0.7,
        ("endorse", "keep"): 0.8 * 0.3,
        ("veto", "veto"): 0.2 * 0.7,
        ("veto", "keep"): 0.2 * 0.3,
    }
    assert {pair: n / 4000 for pair, n in pairs.items()} == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize(
    ("unsure", "spread", "low", "high"), [(0.5, 1, 0, 1), (0.8, 0.5, 0.7, 0.9)]
)
def test_workers_differ_in_how_unsure_they_are_round_the_given_mean(unsure, spread, low, high):
    own = [
        worker.unsure for worker in make_unsure_workers(1000, unsure=unsure, unsure_spread=spread)
    ]
    assert [min(own), sum(own) / 1000, max(own)] == pytest.approx([low, unsure, high], abs=0.025)
