from pathlib import Path

import pandas as pd
import pytest

from crowdclean import runner
from crowdclean.analysis.caveats import list_caveats
from crowdclean.core.states import StudyState
from tests.support.hand_built import OOD_LABELS, HandBuilt, build_example, make_documents
from tests.support.studies import RELEVANT, make_posts

ONE_MODEL = {"branches": [1]}


def finish(built, uncleaned=OOD_LABELS):
    """Return the snapshot of a study of one model, once that model is trained."""
    built.train("crowd/0", uncleaned)
    built.veto("crowd/1", ["alpha"])
    built.train("crowd/1", uncleaned)
    return built.take_snapshot()


def test_a_sound_finished_study_has_no_caveat(sqlite_store):
    assert list_caveats(finish(HandBuilt(sqlite_store, ONE_MODEL))) == []


def test_unfinished_arms_discarded_models_and_published_figures(sqlite_store):
    built = build_example(sqlite_store)
    runner.exclude_worker(built.study, "w0001", regrow=False)
    assert list_caveats(built.take_snapshot()) == [
        "Unfinished, so figures may change: “crowd”.",
        "Workers whom the researcher excluded: 1. workers.csv marks them.",
        "Models left out because of an exclusion or its undoing: 3.",
        "A published figure is taken as exact; it cannot be paired on documents, "
        "and may come from other ones.",
    ]


def test_an_exclusion_is_told_also_after_others_have_done_the_work_again(sqlite_store):
    built = HandBuilt(sqlite_store, ONE_MODEL)
    finish(built)
    runner.exclude_worker(built.study, "w0001")
    built.veto("crowd/1", ["omega"])
    built.train("crowd/1", OOD_LABELS)
    (caveat,) = list_caveats(built.take_snapshot())
    assert caveat.startswith("Workers whom the researcher excluded: 1.")


def test_a_closed_study_does_not_promise_more(sqlite_store):
    built = HandBuilt(sqlite_store)
    runner.set_state(built.study, StudyState.CLOSED)
    assert list_caveats(built.take_snapshot()) == [
        "The study was closed before the end of “crowd”."
    ]


def test_a_reanalysis_comes_first_and_the_note_last(sqlite_store):
    snapshot = HandBuilt(sqlite_store, note="From a pilot.").take_snapshot()
    snapshot.reanalysis = "effect = 'focus'"
    assert list_caveats(snapshot) == [
        "A re-analysis of stored votes with effect = 'focus'. "
        "Workers saw the original explanations.",
        "Unfinished, so figures may change: “crowd”.",
        "From a pilot.",
    ]


def test_simulated_workers_without_a_list_only_rehearse(sqlite_store):
    built = HandBuilt(sqlite_store, ONE_MODEL, simulated=True, simulate={"relevant": None})
    (caveat,) = list_caveats(finish(built))
    assert caveat.startswith("The workers are simulated, and with no list")


def test_simulated_workers_may_share_a_gold_standards_words(sqlite_store):
    Path("copy.txt").write_text("\n".join(reversed(RELEVANT)))
    Path("other.txt").write_text("moon")
    gold = [
        {"name": "copy", "keep": "copy.txt"},
        {"name": "other", "keep": "other.txt"},
        {"name": "opposite", "remove": "copy.txt"},
    ]
    built = HandBuilt(sqlite_store, ONE_MODEL, simulated=True, simulate={"error": 0.15}, gold=gold)
    assert list_caveats(finish(built)) == [
        "The workers are simulated: they keep the words of a list, with 15% of votes flipped.",
        "They share that list with the gold standard “copy”, so the two are not independent.",
    ]


def test_a_study_without_an_out_of_domain_set(sqlite_store):
    (caveat,) = list_caveats(finish(HandBuilt(sqlite_store, ONE_MODEL, data={"ood": None})))
    assert caveat.startswith("The study has no out-of-domain set")


def test_workers_who_saw_test_documents(sqlite_store):
    (caveat,) = list_caveats(finish(HandBuilt(sqlite_store, ONE_MODEL | {"show": "test"})))
    assert caveat.startswith("Workers saw some in-domain test documents")


def test_an_uncleaned_model_that_favours_one_class(sqlite_store):
    snapshot = finish(HandBuilt(sqlite_store, ONE_MODEL), uncleaned="aaasssssss")
    assert list_caveats(snapshot) == [
        "The uncleaned model calls 70% of documents out of domain “sport” (truly 40%) with an AUC "
        "of 0.750. Accuracy can rise just by losing that bias, so read it beside AUC."
    ]


@pytest.mark.parametrize(("labels", "uncleaned"), [(OOD_LABELS, "aaaaasssss"), ("aaaa", "ssss")])
def test_a_small_bias_or_a_set_of_one_class_is_not_pointed_out(sqlite_store, labels, uncleaned):
    assert list_caveats(finish(HandBuilt(sqlite_store, ONE_MODEL, labels=labels), uncleaned)) == []


def test_held_out_documents_that_recur_in_training(sqlite_store):
    ood = pd.concat([make_documents(OOD_LABELS), make_posts(40, 1).head(2)])
    snapshot = finish(HandBuilt(sqlite_store, ONE_MODEL, data={"ood": ood}))
    assert list_caveats(snapshot) == [
        "Documents out of domain left out because they recur in training: 2."
    ]


def test_work_that_crosses_out_everything_is_pointed_out(sqlite_store):
    built = HandBuilt(sqlite_store)
    built.train("crowd/0", "ssssaassaa")
    built.veto("crowd/1", ["alpha", "moon", "omega", "puck"])
    built.veto("crowd/2", ["alpha"])
    flagged = "Tasks in use that give nearly every word the same answer: 1 of 2."
    assert f"{flagged} workers.csv flags them." in list_caveats(built.take_snapshot())
