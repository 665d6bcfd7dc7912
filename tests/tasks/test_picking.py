from dataclasses import replace

import numpy as np
import pytest

from crowdclean import Explanation
from crowdclean.core.seeds import make_rng
from crowdclean.tasks.picking import PICKS, PickRequest, pick_documents

WEIGHTS = {
    10: {"aa": 0.9, "bb": 0.4},
    20: {"aa": 0.9, "bb": 0.3},
    30: {},
    40: {"cc": -0.5},
    50: {"aa": 0.8, "dd": 0.1, "ee": 0.05},
}


def explain(rows, n_words):
    candidates = []
    for row in rows:
        weights = dict(list(WEIGHTS[row].items())[:n_words])
        candidates.append((Explanation("x", weights=weights, document_id=f"d{row}"),))
    return candidates


def pick(name, n_documents, n_words=2, seed=0, explain=explain, **more):
    more["measure_margins"] = lambda: np.ones(max(WEIGHTS) + 1)
    request = PickRequest(list(WEIGHTS), explain, n_documents, n_words, make_rng(seed), **more)
    return pick_documents(name, request)


def list_ids(picked):
    return tuple(explanation.document_id for (explanation,) in picked)


def test_submodular_pick_adds_the_most_importance_not_yet_covered():
    assert list_ids(pick("submodular", 3)) == ("d10", "d40", "d50")


@pytest.mark.parametrize("name", PICKS)
def test_an_empty_explanation_is_never_picked(name):
    documents = list_ids(pick(name, 5))
    assert "d30" not in documents
    assert len(set(documents)) == len(documents) >= 3


def test_each_stream_gives_its_own_random_documents():
    assert len({list_ids(pick("random", 2, seed=seed)) for seed in range(6)}) > 2


@pytest.mark.parametrize("name", PICKS)
def test_a_what_if_that_changes_nothing_only_fills_up_a_task(name):
    def explain_greedily(rows, n_words):
        candidates = []
        for row, (explanation,) in zip(rows, explain(rows, n_words), strict=True):
            candidates.append((replace(explanation, flipped=row in (20, 40)),))
        return candidates

    picked = list_ids(pick(name, 3, explain=explain_greedily, keep_whole=True))
    assert set(picked[:2]) == {"d20", "d40"}
    assert picked[2] in ("d10", "d50")


def test_fresh_pick_shows_each_open_word_once_and_no_settled_one():
    picked = pick("fresh", 5, urgency=lambda feature: feature != "aa")
    shown = [feature for (explanation,) in picked for feature in explanation.weights]
    assert sorted(shown) == ["bb", "cc", "dd", "ee"]


@pytest.mark.parametrize("name", PICKS)
def test_two_models_may_explain_a_document_with_the_same_word(name):
    def explain_twice(rows, n_words):
        return [2 * candidate for candidate in explain(rows, n_words)]

    picked = pick(name, 2, explain=explain_twice, keep_whole=True)
    assert [len(candidate) for candidate in picked] == [2, 2]
    assert picked[0] != picked[1]
