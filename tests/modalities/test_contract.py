"""What every modality must do. One that is read from a table needs an entry in `EXAMPLES`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from crowdclean import load_study
from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.templates import load_templates
from crowdclean.core.votes import Decisions
from crowdclean.data.records import from_frame
from crowdclean.explainers.display import ShownExplanation, ShownFeature
from crowdclean.modalities import MODALITIES, get_modality, recognise_modality
from crowdclean.modalities.perturber import KEPT, Changes
from crowdclean.models.classifier import Classifier
from crowdclean.study.prepared import PreparedStudy
from tests.support.pictures import describe_picture_study
from tests.support.studies import describe_study, make_posts

MARKUP = "<script>"
ROWS = np.arange(4)


class Example(NamedTuple):
    """Labelled documents, keys under [data], and a feature that the first document has."""

    frame: pd.DataFrame
    data: dict
    feature: str


POSTS = make_posts(40, 1)
AGES = np.random.default_rng(0).uniform(1, 80, 40).round(1)
EXAMPLES = {
    "text": Example(POSTS.assign(text=POSTS["text"] + f" {MARKUP}"), {}, "omega"),
    "table": Example(
        pd.DataFrame(
            {"deck": ["A", "B"] * 20, "age": AGES, "note": MARKUP, "label": ["no", "yes"] * 20}
        ),
        {"table": True},
        "deck",
    ),
    "mixed": Example(
        POSTS.assign(text=POSTS["text"] + f" {MARKUP}", age=AGES), {"columns": ["age"]}, "[age]"
    ),
}


@pytest.fixture(params=MODALITIES)
def modality(request):
    return MODALITIES[request.param]


from_tables = pytest.mark.parametrize("modality", EXAMPLES, indirect=True)


@pytest.fixture
def example(modality):
    return EXAMPLES.get(modality.name)


@pytest.fixture
def prepared(example):
    if example is None:
        study = describe_picture_study(data={"test": "bugs/ood"})
        return PreparedStudy(load_study(study))
    data = {"train": example.frame[:30], "test": example.frame[30:], "ood": None, **example.data}
    return PreparedStudy(load_study(describe_study(data=data)))


@pytest.fixture
def perturber(prepared):
    return prepared.learner.make_perturber(prepared.train_uncleaned(), TRAIN, ROWS)


def test_it_is_found_by_its_name_and_by_the_settings(modality, prepared):
    assert MODALITIES[modality.name] is modality
    assert get_modality(prepared.settings).name == modality.name


@pytest.mark.parametrize("modality", ["text", "table"], indirect=True)
def test_it_proposes_settings_that_choose_it(modality, example):
    proposal = modality.propose(from_frame("the file", example.frame), "label", None)
    data = {"train": example.frame, "test": None, "ood": None, **proposal.data}
    assert get_modality(load_study(describe_study(data=data)).settings) is modality


@from_tables
def test_the_exported_pipeline_agrees_on_documents_read_without_labels(modality, example, prepared):
    example.frame[30:].drop(columns="label").to_csv("new.csv", index=False)
    ids, contents = modality.read_unlabelled(str(Path("new.csv")), prepared.settings.data)
    model = prepared.train_uncleaned()
    assert len(set(ids)) == 10
    assert model.pipeline.predict_proba(contents) == pytest.approx(model.predict(TEST))


@from_tables
def test_a_list_names_features_in_any_case(modality, example, prepared):
    lines = [f"- {example.feature.upper()}", "unheard"]
    assert modality.find_listed(lines, prepared.learner.features) == {example.feature}


def test_a_vetoed_feature_is_gone(prepared, perturber):
    first, *others = [perturber.names[feature] for feature in perturber.list_features(0)]
    model = prepared.train(prepared.settings.arm[0], Decisions({first: -1.0}))
    cleaned = prepared.learner.make_perturber(model, TRAIN, ROWS)
    assert [cleaned.names[feature] for feature in cleaned.list_features(0)] == others


def test_with_every_feature_vetoed_a_model_still_predicts(prepared):
    vetoes = Decisions(dict.fromkeys(prepared.learner.features, -1.0))
    model = prepared.train(prepared.settings.arm[0], vetoes)
    assert model.is_empty
    assert model.predict(TEST) == pytest.approx(np.full((10, 2), 0.5))


def test_a_copy_without_changes_is_the_document(modality, prepared, perturber):
    expected = prepared.train_uncleaned().predict(TRAIN)[ROWS]
    assert perturber.modality == modality.name
    assert perturber.probabilities == pytest.approx(expected)
    for row in ROWS:
        features = perturber.list_features(row)
        rows = np.full(len(features), row)
        stand_ins = np.array([np.full(len(rows), KEPT), perturber.choose_contrasts(rows, features)])
        changes = Changes(np.array([row, row]), np.array([features, features]), stand_ins)
        whole, changed = perturber.answer_changes(changes).probabilities
        assert whole == pytest.approx(expected[row])
        assert changed != pytest.approx(expected[row])


def test_a_document_meets_its_own_description(perturber):
    conditions = perturber.describe(0, range(len(perturber.names)))
    for predicates in conditions.values():
        assert perturber.match_predicates(predicates)[0].all()
    predicates = perturber.propose_predicates()
    assert perturber.match_predicates(predicates).shape == (len(ROWS), len(predicates))


def test_it_recognises_and_perturbs_a_callers_documents(modality, prepared):
    model = prepared.train_uncleaned()
    prepare, pipeline = prepared.learner.split_pipeline(model.pipeline)
    documents = prepare(list(prepared.dataset.held_out[TEST].contents))
    assert recognise_modality(documents, Classifier.wrap(pipeline)) is modality
    perturber = modality.make_perturber(Classifier.wrap(pipeline), documents, None)
    assert perturber.probabilities == pytest.approx(model.predict(TEST))


@from_tables
def test_its_template_marks_features_and_escapes_documents(modality, example, prepared, perturber):
    features = {example.feature: ShownFeature(example.feature, 1.0, "", "a", 3)}
    document = modality.show(perturber.get_document(0), features)
    shown = ShownExplanation("", "a", "", features, document, plain_values={})
    macros = load_templates().get_template(modality.template).module
    page = macros.document(prepared.settings.wording, shown, [example.feature])
    assert f'<mark class="a vetoed" data-word="{example.feature}">' in page
    assert "&lt;script&gt;" in page
    assert MARKUP not in page + macros.excerpt(shown)

    wording = modality.choose_wording(prepared.settings.wording)
    macros.example(wording.example_document, "a", wording.example_veto)
    assert "2" in wording.progress.format(number=2, total=5)


@from_tables
def test_it_answers_the_checks_before_a_study(modality, prepared):
    content = prepared.dataset.train.contents[0]
    features = prepared.learner.features
    assert not modality.is_empty(content)
    assert MARKUP in modality.read_visible_text(content)
    assert isinstance(modality.describe_overlap(prepared.learner, TEST), str | None)
    assert set(modality.find_shortcuts(prepared.learner, features).features) < set(features)
