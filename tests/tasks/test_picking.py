import pytest

from crowdclean import Explanation
from crowdclean.core.seeds import make_rng
from crowdclean.tasks.picking import PICKS, PickRequest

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


def pick(name, n_documents, n_words=2, n_children=1, **more):
    request = PickRequest(list(WEIGHTS), explain, n_documents, n_words, **more)
    return PICKS[name](request, [make_rng(child) for child in range(n_children)])


def list_ids(picked):
    return tuple(explanation.document_id for (explanation,) in picked)


def test_submodular_pick_adds_the_most_importance_not_yet_covered():
    assert list_ids(pick("submodular", 3)[0]) == ("d10", "d40", "d50")


@pytest.mark.parametrize("name", PICKS)
def test_an_empty_explanation_is_never_picked(name):
    documents = list_ids(pick(name, 5)[0])
    assert "d30" not in documents
    assert len(set(documents)) == len(documents) >= 3


def test_each_child_gets_its_own_random_documents():
    assert len(set(map(list_ids, pick("random", 2, n_children=6)))) > 2


def test_fresh_pick_shows_each_open_word_once_and_no_settled_one():
    (picked,) = pick("fresh", 5, urgency=lambda feature: feature != "aa")
    shown = [feature for (explanation,) in picked for feature in explanation.weights]
    assert sorted(shown) == ["bb", "cc", "dd", "ee"]


@pytest.mark.parametrize("name", PICKS)
def test_two_models_may_explain_a_document_with_the_same_word(name):
    def explain_twice(rows, n_words):
        return [2 * candidate for candidate in explain(rows, n_words)]

    request = PickRequest(list(WEIGHTS), explain_twice, 2, 2, keep_whole=True)
    (picked,) = PICKS[name](request, [make_rng(0)])
    assert [len(candidate) for candidate in picked] == [2, 2]
