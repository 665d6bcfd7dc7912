import pytest

from crowdclean.core.seeds import stream
from crowdclean.rounds.job import Card, Reason
from crowdclean.tasks.picking import PICKS, PickRequest

WEIGHTS = {
    10: {"aa": 0.9, "bb": 0.4},
    20: {"aa": 0.9, "bb": 0.3},
    30: {},
    40: {"cc": -0.5},
    50: {"aa": 0.8, "dd": 0.1, "ee": 0.05},
}


def explain(rows, n_words):
    return [
        Card(f"d{row}", "x", tuple(Reason(*item) for item in WEIGHTS[row].items())[:n_words])
        for row in rows
    ]


def pick(name, n_documents, n_words=2, n_children=1, **more):
    request = PickRequest(list(WEIGHTS), explain, n_documents, n_words, **more)
    return PICKS[name](request, [stream(child) for child in range(n_children)])


def test_submodular_pick_adds_the_most_importance_not_yet_covered():
    assert [card.document for card in pick("submodular", 3)[0].cards] == ["d10", "d40", "d50"]


@pytest.mark.parametrize("name", PICKS)
def test_an_empty_explanation_is_never_picked(name):
    documents = [card.document for card in pick(name, 5)[0].cards]
    assert "d30" not in documents
    assert len(set(documents)) == len(documents) >= 3


def test_each_child_gets_its_own_random_documents():
    assert len(set(pick("random", 2, n_children=6))) > 2


def test_fresh_pick_shows_each_open_word_once_and_no_settled_one():
    (sheet,) = pick("fresh", 5, settled={"aa"})
    assert sorted(reason.feature for card in sheet.cards for reason in card.reasons) == [
        "bb",
        "cc",
        "dd",
        "ee",
    ]
