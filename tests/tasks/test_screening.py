import pytest

import crowdclean
from crowdclean.core.seeds import derive_seed
from crowdclean.core.votes import Decisions
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.study_documents import explain_roughly, explain_rows, is_slow
from crowdclean.rounds.job import RoundJob
from crowdclean.rounds.run import run_job
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks.picking import PickRequest
from crowdclean.tasks.screening import pick_by_screening
from tests.support.modalities import make_mixed_data
from tests.support.studies import describe_study

FOREST = {"kind": "forest", "params": {"n_estimators": 5}}


def prepare(model, **arm):
    arms = [{"name": "a", "branches": [1], "samples": 800, "documents": 3, "pool": 60} | arm]
    given = {"name": "demo", "data": {"dataset": "demo"}, "model": model, "arm": arms}
    prepared = PreparedStudy(crowdclean.load_study(given))
    [arm] = prepared.settings.arm
    return prepared, arm, prepared.train(arm, Decisions())


def make_explainer(words_by_row, asked):
    def explain(rows, n_words):
        asked.update(rows)
        return [
            (Explanation("x", weights=dict.fromkeys(words_by_row[row], 1), document_id=str(row)),)
            for row in rows
        ]

    return explain


def test_a_document_that_only_looked_good_gives_way_and_the_poor_are_never_explained():
    asked = set()
    in_full = make_explainer(["a", "efg", "h"], asked)
    roughly = make_explainer(["abcd", "ef", "h"], set())
    request = PickRequest([0, 1, 2], in_full, n_documents=1, n_words=4, rng=None)
    [(picked,)] = pick_by_screening("submodular", request, roughly, ["0", "1", "2"])
    assert list(picked.weights) == ["e", "f", "g"]
    assert asked == {0, 1}


def test_a_document_that_is_picked_twice_is_one_finalist():
    def in_full(rows, n_words):
        assert len(set(rows)) == len(rows)
        return roughly(rows, n_words)

    roughly = make_explainer(["abcd", "a"], set())
    request = PickRequest([0, 1], in_full, n_documents=2, n_words=2, rng=None, keep_whole=False)
    picked = pick_by_screening("fresh", request, roughly, ["0", "1"])
    assert [shown.document_id for (shown,) in picked] == ["0", "0"]


@pytest.mark.parametrize("model", [FOREST, {"kind": "svm"}])
@pytest.mark.parametrize("pick", ["submodular", "fresh"])
def test_workers_see_the_arms_own_explanations_of_a_slow_model(model, pick):
    prepared, arm, trained = prepare(model, pick=pick)
    assert is_slow(trained, "train", arm)
    [content] = run_job(prepared, RoundJob("a")).contents
    assert len(content.explanations) == 3

    ids = prepared.dataset.train.ids
    rows = [ids.index(shown.document_id) for shown in content.explanations]
    seed = derive_seed(0, "a", "", 0, "explainer")
    n_words = 40 if pick == "fresh" else 10
    in_full = explain_rows(trained, "train", rows, arm, n_words, seed)
    for shown, expected in zip(content.explanations, in_full, strict=True):
        assert shown.weights
        assert shown.weights == pytest.approx(expected.restrict(shown.weights).weights, abs=1e-5)


def test_a_rough_explanation_of_a_forest_has_only_the_documents_own_words():
    prepared, arm, trained = prepare(FOREST)
    [rough] = explain_roughly(trained, "train", [0], arm, 5, seed=0)
    assert 0 < len(rough.weights) <= 5
    assert all(word in prepared.dataset.train.contents[0].lower() for word in rough.weights)


def test_a_rough_explanation_of_a_forest_has_the_columns_that_lime_can_show():
    data = make_mixed_data()
    links = 5 * (data["train"]["label"] == "sport")
    links[links.idxmax()] = 0  # So that this value is the typical one.
    data["train"] = data["train"].assign(text="the same words", **{"n links": links})
    prepared = PreparedStudy(crowdclean.load_study(describe_study(data=data, model=FOREST)))
    [arm] = prepared.settings.arm
    trained = prepared.train(arm, Decisions())
    explanations = explain_roughly(trained, "train", range(len(links)), arm, 5, seed=0)
    assert ["[n links]" in rough.weights for rough in explanations] == list(links > 0)


@pytest.mark.parametrize(
    ("model", "keys"), [({}, {}), (FOREST, {"samples": 400}), (FOREST, {"explainer": "greedy"})]
)
def test_a_pool_is_not_screened_where_that_saves_little(model, keys):
    _, arm, trained = prepare(model, **keys)
    assert not is_slow(trained, "train", arm)
