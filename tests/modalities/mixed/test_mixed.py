"""Studies of texts with columns beside them."""

import pickle

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

import crowdclean
from crowdclean import load_study
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.votes import Decisions
from crowdclean.modalities import MODALITIES
from crowdclean.modalities.masking_perturber import MaskingPerturber
from crowdclean.runner.serving_again import prepare_to_serve
from crowdclean.runner.start import start_study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.study.template import write_study_file
from tests.support.modalities import MIXED_COLUMNS, make_mixed_data
from tests.support.studies import describe_study, write_study

DATA = make_mixed_data()
TRAIN, OOD = DATA["train"], DATA["ood"]


def prepare(arm=None, **sections):
    return PreparedStudy(load_study(describe_study(arm, data=DATA, **sections)))


def train(prepared, evidence):
    return prepared.train(prepared.settings.arm[0], Decisions(evidence))


def save_own(numbers=None):
    encoder = make_column_transformer(
        (numbers or StandardScaler(), ["rocket", "n links"]),
        (TfidfVectorizer(ngram_range=(1, 2)), "text"),
        (OneHotEncoder(handle_unknown="ignore"), ["zone"]),
    )
    fitted = make_pipeline(encoder, LogisticRegression(tol=1e-8)).fit(TRAIN, TRAIN["label"])
    joblib.dump(fitted, "model.pkl")
    return fitted


@pytest.mark.parametrize("model", [{}, {"kind": "naive-bayes"}, {"fitted": "model.pkl"}])
def test_a_column_and_the_word_of_its_name_are_vetoed_apart(model):
    save_own()
    prepared = prepare({"effect": "focus"}, model=model)
    other_cells = OOD.assign(rocket=999)
    other_words = OOD.assign(text=OOD["text"] + " rocket")
    for vetoed, harmless, moving in [
        ("[rocket]", other_cells.drop(columns="label"), other_words),
        ("rocket", other_words.to_dict("records"), other_cells),
    ]:
        cleaned = train(prepared, {vetoed: -3.0, "puck": 3.0, "[zone]": 3.0})
        exported = pickle.loads(pickle.dumps(cleaned.pipeline))
        assert np.allclose(exported.predict_proba(harmless), cleaned.predict("ood"))
        assert not np.allclose(exported.predict_proba(moving), cleaned.predict("ood"))
        assert cleaned.weighting.weights[-2:].tolist() == [1, 1]


def test_focus_takes_unlikely_words_from_a_forest_but_no_column():
    forest = {"kind": "forest", "params": {"n_estimators": 3}}
    evidence = {"north": -3.0, "monday": -3.0, "[zone]": -3.0, "puck": 3.0}
    cleaned = train(prepare({"effect": "focus"}, model=forest), evidence)
    weights = dict(zip(cleaned.learner.features, cleaned.weighting.weights, strict=True))
    assert set(weights.values()) == {0, 1}
    assert list(weights.values()).count(0) > 3
    assert [weights[name] for name in ("[rocket]", "[n links]", "[zone]")] == [1, 1, 0]


def test_an_own_transformer_is_scored_as_it_is_and_retrained_as_the_same_pipeline():
    expected = save_own().predict_proba(OOD)
    prepared = prepare(model={"fitted": "model.pkl"})
    assert np.allclose(prepared.load_original().predict("ood"), expected)
    assert np.allclose(prepared.train_uncleaned().predict("ood"), expected, atol=1e-4)


@pytest.mark.parametrize("remainder", ["drop", "passthrough"])
def test_a_fitted_model_brings_the_columns_that_it_reads(remainder):
    parts = [(TfidfVectorizer(), "text"), (StandardScaler(), ["rocket"]), ("drop", ["zone"])]
    encoder = make_column_transformer(*parts, remainder=remainder)
    inputs = TRAIN[["text", "rocket", "n links", "zone"]]
    fitted = make_pipeline(encoder, LogisticRegression()).fit(inputs, TRAIN["label"])
    joblib.dump(fitted, "model.pkl")
    data = {key: value for key, value in DATA.items() if key != "columns"}
    study = load_study(describe_study(data=data, model={"fitted": "model.pkl"}))

    expected = ("rocket",) if remainder == "drop" else ("rocket", "n links")
    assert study.settings.data.columns == expected
    original = PreparedStudy(study).load_original()
    assert np.allclose(original.predict("ood"), fitted.predict_proba(OOD))


def test_a_study_with_its_models_columns_can_be_served_again(sqlite_store):
    save_own()
    data = {key: value for key, value in DATA.items() if key != "columns"}
    source = describe_study(data=data, model={"fitted": "model.pkl"})
    started = start_study(sqlite_store, load_study(source))
    again, _ = prepare_to_serve(source, sqlite_store.url)
    assert start_study(sqlite_store, again).id == started.id


def test_a_model_that_needs_columns_says_which():
    save_own()
    study = describe_study(data=DATA | {"columns": []}, model={"fitted": "model.pkl"})
    with pytest.raises(SettingsError, match=r'Add columns = \["rocket", "n links", "zone"\]'):
        load_study(study)


@pytest.mark.parametrize("part", ["words", "columns"])
def test_with_one_part_all_vetoed_the_other_is_still_explained(part):
    prepared = prepare()
    vetoed = getattr(prepared.learner, part).features
    model = train(prepared, dict.fromkeys(vetoed, -3.0))
    explanations = crowdclean.explain(model.pipeline, OOD.head(5), train=TRAIN, samples=100)
    listed = {feature for explanation in explanations for feature in explanation.weights}
    assert listed
    assert listed.isdisjoint(vetoed)


@pytest.mark.parametrize(
    ("model", "numbers", "has_form"),
    [
        ({}, None, True),
        ({"fitted": "model.pkl"}, None, True),
        ({"fitted": "model.pkl"}, PolynomialFeatures(), False),
    ],
)
def test_the_closed_form_gives_the_models_own_answers(model, numbers, has_form):
    save_own(numbers and make_pipeline(StandardScaler(), numbers))
    trained = prepare(model=model).train_uncleaned()
    perturber = trained.learner.make_perturber(trained, "ood", np.arange(4))
    assert (perturber.closed_form is not None) == has_form
    assert np.allclose(perturber.probabilities, trained.predict("ood")[:4])

    switches = [np.arange(len(perturber.list_features(row))) for row in range(4)]
    masks = np.random.default_rng(0).integers(2, size=(max(map(len, switches)), 20))
    asked = ([0, 1, 2, 3], switches, masks.astype(np.float32))
    expected = MaskingPerturber.predict_own_class(perturber, *asked)
    assert np.allclose(perturber.predict_own_class(*asked), expected, atol=1e-4)


@pytest.mark.parametrize("method", ["lime", "contributions", "tree-path", "rules", "greedy"])
def test_every_explainer_finds_the_column_that_gives_the_class_away(method):
    forest = {"kind": "forest", "params": {"n_estimators": 5, "max_features": None}}
    prepared = prepare(model=forest if method == "tree-path" else {"ngrams": 2})
    telling_words = prepared.learner.words.features[2:]
    pipeline = train(prepared, dict.fromkeys(telling_words, -3.0)).pipeline
    explanations = crowdclean.explain(pipeline, OOD.head(6), method, train=TRAIN, samples=200)
    of_column = [one for one in explanations if "[n links]" in one.weights]
    assert of_column[0].conditions["[n links]"][0].feature == "[n links]"
    assert "[n links]" in of_column[0]._repr_html_()


def test_a_list_names_a_column_only_in_brackets():
    features = ["puck", "rocket", "[rocket]", "[n links]"]
    find_listed = MODALITIES["mixed"].find_listed
    assert find_listed(["Rocket", "- [N_links]"], features) == {"rocket", "[n links]"}
    assert find_listed(["[rocket]"], features) == {"[rocket]"}


def test_bad_columns_and_documents_are_refused():
    with pytest.raises(DataError, match="'Label' is the label"):
        load_study(describe_study(data=DATA | {"columns": ["Label"]}))
    with pytest.raises(DataError, match="row 0: 'many' in 'n links' is not a plain number"):
        load_study(describe_study(data=DATA | {"ood": OOD.assign(**{"n links": "many"})}))
    with pytest.raises(DataError, match="no column 'zone'"):
        prepare().train_uncleaned().pipeline.predict(OOD.drop(columns="zone"))


def test_init_offers_the_columns_of_numbers_but_no_id(tmp_path):
    TRAIN.assign(post_id=range(len(TRAIN))).to_csv("posts.csv", index=False)
    found = write_study_file(tmp_path / "posts.csv", tmp_path / "first.toml")
    assert "`columns` can add the numbers in 'rocket', 'n links')" in found
    assert '# columns = ["rocket", "n links"]' in (tmp_path / "first.toml").read_text()


def test_a_simulated_study_vetoes_the_leak_and_replays():
    unlabelled = make_mixed_data(seed=10)["ood"][["text", *MIXED_COLUMNS]]
    arm = {"branches": [1, 1], "effect": "focus"}
    results = crowdclean.simulate(write_study(arm, data=DATA | {"unlabelled": unlabelled}), jobs=1)
    assert results.weights().set_index("feature")["weight"]["[n links]"] == 0
    accuracy = results.curves.query("split == 'ood' and metric == 'accuracy'")["mean"]
    assert accuracy.iloc[-1] > accuracy.iloc[0]
    record = unlabelled.iloc[0].to_dict()
    assert results.explain(record)[0].label == results.predict(record)["predicted"].item()
    replayed = crowdclean.replay(results.export("package"), jobs=1)
    assert replayed.compare_with("package").differing == ()


def test_a_copy_with_other_spacing_or_capitals_is_left_out_of_a_held_out_split():
    original = TRAIN.iloc[[0]].assign(text="été à Orléans")
    texts = ["été\nà\tOrléans", "ÉTÉ À ORLÉANS", "hiver à Orléans"]
    copies = [original.assign(text=text) for text in texts]
    data = DATA | {"train": pd.concat([TRAIN, original]), "ood": pd.concat([OOD, *copies])}
    data = data | {split: data[split].reset_index(drop=True) for split in ("train", "ood")}
    assert load_study(describe_study(data=data)).dataset.n_leaked["ood"] == 2
