"""A researcher's pipeline that opens with a word vectoriser."""

import numpy as np
import pytest

from crowdclean import load_study
from crowdclean.analysis.cleaned import tabulate_weights
from crowdclean.core.errors import CannotFocusError, SettingsError
from crowdclean.modalities.text.bag_perturber import BagPerturber
from crowdclean.models.effects.weighting import round_weights
from crowdclean.models.estimators import call_user_function
from tests.support.encoder import write_encoder
from tests.support.own_models import write_model
from tests.support.studies import RELEVANT, describe_study
from tests.support.training import label_texts, score_documents, train

IMPORTS = """
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import *
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler

class Stemming(TfidfVectorizer):
    def build_tokenizer(self):
        return lambda text: [word.removesuffix("s") for word in text.split()]
"""
LETTERS = "TfidfVectorizer(analyzer='char')"
PIPELINES = [
    "TfidfVectorizer(), LogisticRegression()",
    "CountVectorizer(max_features=9), LogisticRegression()",
    "CountVectorizer(min_df=2), TfidfTransformer(sublinear_tf=True), KNeighborsClassifier()",
    "TfidfVectorizer(ngram_range=(1, 2)), SelectKBest(chi2, k=20), LogisticRegression()",
    "TfidfVectorizer(use_idf=False), TruncatedSVD(3, random_state=0), LogisticRegression()",
    "make_pipeline(Stemming()), LogisticRegression()",
]


def own(steps):
    return write_model(f"make_pipeline({steps})", more=IMPORTS)


@pytest.mark.parametrize("steps", PIPELINES)
def test_without_votes_the_model_is_the_researchers_pipeline(steps):
    model = train(model=own(steps))
    learner = model.learner
    documents = learner.splits["train"]
    theirs = call_user_function(learner.settings, learner.folder)
    theirs.fit(documents.contents, documents.labels)
    expected = theirs.predict_proba(learner.splits["ood"].contents)
    assert np.allclose(model.predict("ood"), expected)


@pytest.mark.parametrize("steps", PIPELINES)
def test_focus_weighs_words_and_a_vetoed_one_cannot_move_the_exported_pipeline(steps):
    features = train(model=own(steps)).learner.features
    vetoed = [word for word in features if word not in RELEVANT][:3]
    model = train(vetoed, RELEVANT[::2], {"effect": "focus"}, model=own(steps))
    texts = model.learner.splits["ood"].contents

    assert ((model.weighting.weights > 0) & (model.weighting.weights < 1)).any()
    assert np.allclose(score_documents(model, texts), model.predict("ood"))
    planted = [f"{text} {' '.join(vetoed)}" for text in texts]
    assert np.allclose(score_documents(model, planted), model.predict("ood"))
    assert isinstance(model.learner.make_perturber(model, "ood", np.arange(3)), BagPerturber)


@pytest.mark.filterwarnings("error")
def test_a_selection_of_more_terms_than_are_left_takes_them_all_without_a_warning():
    n_words = len(train(model=own(PIPELINES[0])).learner.features)
    steps = f"TfidfVectorizer(), SelectKBest(chi2, k={n_words}), LogisticRegression()"
    assert train(["north"], model=own(steps)).pipeline[-1].n_features_in_ == n_words - 1


def test_the_next_commonest_word_takes_the_place_of_a_vetoed_one():
    steps = "CountVectorizer(max_features=4), LogisticRegression()"
    before = set(train(model=own(steps)).pipeline[0].vocabulary_)
    after = set(train([min(before)], model=own(steps)).pipeline[0].vocabulary_)
    assert len(after) == 4
    assert before - after == {min(before)}


@pytest.mark.parametrize(("n_sport", "has_intercept"), [(3, False), (9, True)])
def test_focus_keeps_the_intercept_only_of_uneven_classes(n_sport, has_intercept):
    data = {"train": label_texts(["rocket alice"] * 3, ["puck bob"] * n_sport)}
    model = train(["bob"], ["rocket"], {"effect": "focus"}, model=own(PIPELINES[0]), data=data)
    assert model.pipeline[-1].fit_intercept == has_intercept


@pytest.mark.parametrize("opening", ["FunctionTransformer(), TfidfVectorizer()", LETTERS])
def test_focus_is_refused_where_it_cannot_work(opening):
    model = own(f"{opening}, LogisticRegression()")
    with pytest.raises(CannotFocusError, match=r'very first step.*effect = "remove"'):
        load_study(describe_study({"effect": "focus"}, model=model))


@pytest.mark.parametrize(
    "steps",
    [
        "TfidfVectorizer(), RandomForestClassifier(5)",
        "CountVectorizer(), MaxAbsScaler(), LogisticRegression()",
        None,
    ],
)
def test_a_model_that_ignores_scale_reads_only_the_words_that_are_likely_relevant(steps):
    votes = (["north", "monday"], RELEVANT[:2], {"effect": "focus"})
    forest = {"kind": "forest", "params": {"n_estimators": 5}}
    model = train(*votes, model=own(steps) if steps else forest)
    scaled = train(*votes, model=own(PIPELINES[0]) if steps else {})
    weights = tabulate_weights(model).set_index("feature")
    chances = tabulate_weights(scaled).set_index("feature")["weight"]

    likely = {*chances.index[chances >= 0.5], *RELEVANT[:2]}
    assert set(model.pipeline[0].vocabulary_) == likely
    assert weights["weight"].to_dict() == {word: float(word in likely) for word in chances.index}
    assert set(weights.query("weight == 0")["source"]) == {"vetoed", "inferred"}
    texts = model.learner.splits["ood"].contents
    assert np.allclose(score_documents(model, texts), model.predict("ood"))


def test_words_are_scaled_if_they_are_mixed_before_a_step_that_ignores_scale():
    steps = "TfidfVectorizer(), TruncatedSVD(3), RandomForestClassifier(5)"
    model = train(["north"], RELEVANT[:2], {"effect": "focus"}, model=own(steps))
    assert (model.weighting.weights == 0).sum() == 1


def test_rounding_keeps_endorsed_words_and_the_likeliest_few_but_never_a_vetoed_one():
    guesses = np.linspace(-1, -9, 101)
    evidence = np.zeros(101)
    evidence[[0, 100]] = [-0.01, 1]
    assert np.flatnonzero(round_weights(evidence, guesses)).tolist() == [1, 2, 100]


def test_focus_learns_from_embeddings_that_the_pipeline_does_not_read():
    votes = (["north", "monday"], RELEVANT[:2], {"effect": "focus"})
    plain = train(*votes, model=own(PIPELINES[0]))
    informed = train(*votes, model=own(PIPELINES[0]) | {"embeddings": write_encoder()})
    assert not np.allclose(informed.weighting.weights, plain.weighting.weights)
    assert informed.pipeline[-1].n_features_in_ == plain.pipeline[-1].n_features_in_


def test_a_pipeline_without_room_for_embeddings_is_told_which_line_to_remove():
    letters = own(f"{LETTERS}, LogisticRegression()")
    with pytest.raises(SettingsError, match='remove the line embeddings = "some/encoder"'):
        load_study(describe_study(model=letters | {"embeddings": "some/encoder"}))
