from collections import Counter

import numpy as np
import pandas as pd
import pytest

import crowdclean
from crowdclean import runner
from crowdclean.core.errors import SettingsError
from crowdclean.settings import Arm
from crowdclean.tasks.predict.content import NewDocument
from crowdclean.tasks.predict.drawing import count_balanced, draw_new_documents
from tests.support.pictures import describe_picture_study
from tests.support.predicting import PREDICT, with_mistakes
from tests.support.studies import arrive, describe_study, make_posts, start


def make_candidates(rng, classes):
    """Return documents with a random and lopsided table of true and predicted classes."""
    cells = [(prediction, truth) for prediction in classes for truth in classes]
    drawn = rng.choice(len(cells), 60, p=rng.dirichlet([0.5] * len(cells)))
    return [NewDocument(str(number), *cells[cell]) for number, cell in enumerate(drawn)]


@pytest.mark.parametrize("classes", ["ab", "abcd"])
def test_neither_the_true_class_nor_one_answer_for_all_gets_more_than_half(classes):
    arm = Arm(name="crowd", task="predict")
    rng = np.random.default_rng(0)
    for _ in range(100):
        candidates = make_candidates(rng, classes)
        drawn = draw_new_documents(candidates, arm, rng)
        assert len(set(drawn)) == len(drawn) == min(8, count_balanced(candidates, arm))
        for name in classes:
            of_class = [new.prediction for new in drawn if new.true_class == name]
            assert 2 * of_class.count(name) == len(of_class)
            assert 2 * sum(new.prediction == name for new in drawn) <= len(drawn)


def test_a_place_on_the_page_says_nothing_of_whether_the_model_is_wrong():
    arm = Arm(name="crowd", task="predict", new_documents=4)
    candidates = [NewDocument(str(number), "ab"[number % 2], "a") for number in range(20)]
    rng = np.random.default_rng(0)
    draws = [draw_new_documents(candidates, arm, rng) for _ in range(400)]
    is_mistake = [[new.prediction == "b" for new in drawn] for drawn in draws]
    assert np.mean(is_mistake, axis=0) == pytest.approx([0.5] * 4, abs=0.08)


def test_balance_over_classes_takes_as_many_of_each_answer_as_the_rarest_allows():
    arm = Arm(name="crowd", task="predict", balance="classes")
    candidates = [NewDocument(str(number), name, name) for number, name in enumerate("aaaaaaaabbb")]
    drawn = draw_new_documents(candidates, arm, np.random.default_rng(0))
    assert Counter(new.prediction for new in drawn) == {"a": 3, "b": 3}


@pytest.mark.parametrize("pick", ["random", "mistakes"])
def test_no_new_document_is_an_example_or_a_copy_of_one(sqlite_store, pick):
    test = pd.concat([with_mistakes(6)["test"]] * 2, ignore_index=True)
    arm = PREDICT | {"show": "test", "documents": 12, "pick": pick}
    study = start(sqlite_store, arm, data={"test": test})
    draws = set()
    for _ in range(3):
        content = runner.read_content(study, arrive(study).task.model_id)
        ids = [explanation.document_id for explanation in content.explanations]
        with study.read() as transaction:
            texts = transaction.documents.read_documents("test", ids)
        new = {texts[document.id] for document in content.new_documents}
        assert len(new) == 8
        assert content.n_examples == 12
        assert not new & {texts[document_id] for document_id in ids[:12]}
        draws.add(frozenset(new))
    assert len(draws) == 3


def test_a_row_that_is_also_in_training_is_not_both_studied_and_asked_about(sqlite_store):
    cells = [(hue, size) for hue in "rgb" for size in ("s", "m", "l", "xl")]
    rows = pd.DataFrame(cells * 3, columns=["hue", "size"])
    rows["label"] = np.where(rows["hue"] == "r", "ripe", "raw")
    data = {"train": rows, "test": rows, "ood": rows, "table": True, "keep_leaked": True}
    arm = PREDICT | {"workers": 1, "balance": "classes", "documents": 4}
    study = start(sqlite_store, arm, data=data, simulate={"relevant": None})
    content = runner.read_content(study, arrive(study).task.model_id)
    ids = [explanation.document_id for explanation in content.explanations]
    with study.read() as transaction:
        studied = transaction.documents.read_documents("train", ids[:4]).values()
        new = transaction.documents.read_documents("test", ids[4:]).values()
    assert (len(studied), len(new)) == (4, 8)
    assert not any(row in new for row in studied)


def test_examples_with_nothing_to_explain_are_studied_too(sqlite_store):
    """A single split has one word, which the posts of one class never have."""
    arm = PREDICT | {"workers": 1, "documents": 12, "explainer": "lime"}
    stump = {"kind": "forest", "params": {"n_estimators": 1, "max_depth": 1, "max_features": 1.0}}
    study = start(sqlite_store, arm, data=with_mistakes(), model=stump)
    content = runner.read_content(study, arrive(study).task.model_id)
    assert {example.label for example in content.explanations[:12]} == {"astro", "sport"}


def test_check_counts_the_mistakes_and_says_when_a_task_shrinks():
    result = crowdclean.check(describe_study(PREDICT, data=with_mistakes(3)))
    said = " ".join(finding.text for finding in result.steps["Does it suit the question?"])
    assert "3 mistakes on 23 distinct test documents" in said
    assert "a task has 6 new documents and not 8" in " ".join(result.warnings)
    assert "intervals will be wide" in " ".join(result.warnings)


def test_check_asks_for_no_out_of_domain_set_and_searches_the_test_set_for_personal_data():
    data = with_mistakes()
    data["test"].loc[0, "text"] += " ann@post.example"
    study = describe_study(PREDICT, data=data)
    del study["data"]["ood"]
    assert crowdclean.check(study).warnings == [
        "Workers could see e-mail addresses: they are in 1 test document."
    ]


def test_a_model_without_mistakes_is_refused_and_the_way_out_works():
    study = describe_picture_study(PREDICT | {"explainer": "lime", "documents": 3})
    with pytest.raises(SettingsError, match=r'makes 0 mistakes on 6 .* balance = "classes"'):
        crowdclean.simulate(study, jobs=1)
    study["arm"][0]["balance"] = "classes"
    headline = crowdclean.simulate(study, jobs=1).answer.headline
    assert "not balanced over the model's mistakes" in headline
    assert "true class would give 100%" in headline


@pytest.mark.parametrize(
    ("arms", "sections", "message"),
    [
        ([{"new_documents": 7}], {}, "new_documents"),
        ([{"compare": ["uncleaned", "other"]}], {}, "Remove compare"),
        ([{"branches": [1, 1]}], {}, "a predict arm has one round"),
        ([{}, {"name": "b", "balance": "classes"}], {}, "the same balance"),
        (
            [{"show": "test"}, {"name": "b"}],
            {"crowd": {"tasks": 2, "same_arm": False}},
            "asked about it in the next",
        ),
        ([{"show": "test", "documents": 30}], {"data": with_mistakes()}, "leave 24 of the 32"),
        ([{"balance": "classes"}], {"data": {"test": make_posts(3, 2)}}, "larger test set"),
    ],
)
def test_a_design_that_cannot_work_is_refused(arms, sections, message):
    study = describe_study([PREDICT | arm for arm in arms], **sections)
    with pytest.raises(SettingsError, match=message):
        crowdclean.check(study)
