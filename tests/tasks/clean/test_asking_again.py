import pytest

from crowdclean import load_study
from crowdclean.core.answers import Answer, Submission
from crowdclean.core.votes import KEEP_EVIDENCE as KEEP
from crowdclean.core.votes import MARK_EVIDENCE as MARK
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import RoundJob
from crowdclean.rounds.run import run_job
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks.clean.asking_again import Doubts
from tests.support.encoder import write_encoder
from tests.support.studies import FILLER, RELEVANT, SHORTCUTS, describe_study

IRRELEVANT = FILLER + SHORTCUTS["astro"] + SHORTCUTS["sport"]
SOUND = dict.fromkeys(RELEVANT, "endorse") | dict.fromkeys(IRRELEVANT, "veto")


def find_doubts(decisions, *, can_endorse):
    prepared = PreparedStudy(load_study(describe_study()))
    return Doubts(prepared.train(prepared.settings.arm[0], decisions), can_endorse=can_endorse)


def run_path(*marks_by_round, marks="both"):
    """Return the last result on a path whose workers gave these marks."""
    arm = {"pick": "fresh", "effect": "focus", "marks": marks, "branches": [1] * 5, "documents": 8}
    study = describe_study(arm, model={"embeddings": write_encoder()})
    prepared = PreparedStudy(load_study(study))
    decisions = Decisions()
    for round, given in enumerate(marks_by_round, 1):
        answers = tuple(Answer("mark", word, mark) for word, mark in given.items())
        job = RoundJob("crowd", "1", round, decisions, (Submission(round, "w", answers),))
        result = run_job(prepared, job)
        decisions = result.decisions
    return result


def test_urgency_falls_with_each_round_unmarked_and_ends_at_a_lead_of_two():
    decisions = Decisions({"moon": MARK, "puck": 2 * MARK}, {"the": 1, "and": 2})
    doubts = find_doubts(decisions, can_endorse=True)
    urgencies = list(map(doubts.measure_urgency, ["alpha", "the", "and", "moon", "puck"]))
    assert urgencies == pytest.approx([1 / 2, 1 / 4, 1 / 8, 1 / 5, 0], abs=1e-6)


def test_with_two_answers_a_word_is_settled_by_a_veto_or_a_second_keep():
    doubts = find_doubts(
        Decisions({"moon": KEEP, "puck": 2 * KEEP, "the": -MARK}), can_endorse=False
    )
    urgencies = list(map(doubts.measure_urgency, ["moon", "puck", "the"]))
    assert urgencies == pytest.approx([2 / 5, 0, 0], abs=1e-6)


def test_an_influential_word_that_was_left_unmarked_comes_back():
    assert "alpha" in run_path(SOUND | {"alpha": "keep"}).contents[0].features


def test_a_slip_on_a_good_clue_comes_back_and_sound_vetoes_do_not():
    result = run_path(SOUND | {"moon": "veto"})
    assert "moon" in result.decisions.vetoed
    assert "moon" not in result.summary.top_features
    assert "moon" in result.contents[0].features
    assert not set(IRRELEVANT) & set(result.contents[0].features)


def test_the_next_worker_can_undo_that_slip():
    result = run_path(SOUND | {"moon": "veto"}, {"moon": "endorse"})
    assert "moon" in result.summary.top_features


def test_a_second_veto_settles_it():
    result = run_path(SOUND | {"moon": "veto"}, {"moon": "veto"})
    assert "moon" not in result.contents[0].features


def test_with_two_answers_a_veto_never_comes_back():
    two_answers = SOUND | dict.fromkeys(RELEVANT, "keep") | {"moon": "veto"}
    assert "moon" not in run_path(two_answers, marks="veto").contents[0].features
