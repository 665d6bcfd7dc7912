import numpy as np
import pytest

from crowdclean.core.votes import Mark, Vote
from crowdclean.settings import Settings
from crowdclean.simulation.planning.crowd_fit import fit_crowd, select_telling
from crowdclean.tasks.simulated_worker import SimulatedWorker

WORDS = [f"word{number}" for number in range(150)]
RELEVANT = set(WORDS[::3])


def cast_votes(can_endorse, **traits):
    """Return the votes of 80 workers on 100 words each, and the share of spammers among them."""
    settings = Settings(name="s", data={"train": "t.csv"}, arm=[{"name": "a"}], simulate=traits)
    workers = [SimulatedWorker(settings, RELEVANT, number) for number in range(80)]
    votes = []
    for number, worker in enumerate(workers):
        for word in np.random.default_rng(number).choice(WORDS, 100, replace=False).tolist():
            mark = worker.mark(word)
            if mark is Mark.ENDORSE and not can_endorse:
                mark = Mark.KEEP
            votes.append(Vote(str(number), word, mark.value))
    return votes, np.mean([worker.is_spammer for worker in workers])


def fit(votes, relevant, can_endorse):
    telling = select_telling(votes, can_endorse=can_endorse, has_list=relevant is not None)
    return fit_crowd(votes, telling, relevant, can_endorse=can_endorse)


@pytest.mark.parametrize("relevant", [RELEVANT, None], ids=["list", "disagreement"])
@pytest.mark.parametrize("can_endorse", [False, True], ids=["two answers", "three answers"])
def test_known_traits_are_recovered(relevant, can_endorse):
    traits = {"error": 0.15, "skill_spread": 0.7, "unsure": 0.25, "spammers": 0.2}
    votes, spammers = cast_votes(can_endorse, **traits)
    found = fit(votes, relevant, can_endorse)
    assert found.error == pytest.approx(0.15, abs=0.025)
    assert found.unsure == pytest.approx(0.25, abs=0.025)
    assert found.spammers == pytest.approx(spammers, abs=0.03)
    assert found.squared_spread**0.5 == pytest.approx(0.7, abs=0.2)


@pytest.mark.parametrize("relevant", [RELEVANT, None], ids=["list", "disagreement"])
def test_a_faultless_crowd_gets_no_faults(relevant):
    votes, _ = cast_votes(can_endorse=False, error=0)
    assert fit(votes, relevant, can_endorse=False)[:3] == pytest.approx([0, 0, 0], abs=1e-4)
