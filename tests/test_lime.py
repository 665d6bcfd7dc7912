import random
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from crowdclean import explain
from crowdclean.core.errors import CrowdcleanError, ModelError
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.modalities.text.string_perturber import BATCH_CHARACTERS
from crowdclean.models.classifier import Classifier
from crowdclean.models.svm import RbfSVM
from tests.support.studies import make_posts

POSTS = make_posts(40, 1)
VOCABULARY = [f"w{number}x" for number in range(1500)]


def fit(*steps, posts=POSTS):
    return make_pipeline(*steps).fit(posts["text"], posts["label"])


@pytest.fixture(scope="module")
def logistic():
    return fit(TfidfVectorizer(), LogisticRegression(C=10))


@pytest.fixture(scope="module")
def wordy():
    """Texts from 3 to 900 words long, and a model of them."""
    rng = random.Random(0)
    texts = [
        " ".join(rng.choices(VOCABULARY, k=rng.choice([3, 12, 35, 60, 200, 900])))
        for _ in range(90)
    ]
    return texts, make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=30)).fit(
        texts, [0, 1] * 45
    )


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "steps",
    [
        lambda: (TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10)),
        lambda: (TfidfVectorizer(norm="l1", use_idf=False), LinearSVC()),
        lambda: (TfidfVectorizer(ngram_range=(1, 3)), LogisticRegression()),
        lambda: (CountVectorizer(), MultinomialNB()),
        lambda: (CountVectorizer(), TfidfTransformer(), ComplementNB()),
        lambda: (CountVectorizer(binary=True), RbfSVM(C=100, gamma=0.01)),
        lambda: (TfidfVectorizer(ngram_range=(1, 2)), RbfSVM()),
        lambda: (TfidfVectorizer(), SVC()),
        lambda: (CountVectorizer(), CalibratedClassifierCV(SVC(), ensemble=False)),
    ],
)
def test_closed_forms_answer_as_the_model_does(steps, n_classes):
    posts = POSTS.assign(
        label=POSTS["label"].mask((POSTS.index % 3 == 0) & (n_classes == 3), "other")
    )
    perturber = make_text_perturber(
        Classifier.wrap(fit(*steps(), posts=posts)),
        ["rocket rocket the puck omega", *posts["text"][:3]],
    )
    switches = [np.arange(len(perturber.list_features(row))) for row in range(4)]
    masks = (np.random.default_rng(0).random((9, 60)) < np.linspace(0, 1, 60)).astype(np.float32)
    assert perturber.closed_form or n_classes == 3
    assert perturber.ask(range(4), switches, masks) == pytest.approx(
        Perturber.ask(perturber, range(4), switches, masks), abs=1e-4
    )


def test_the_fast_path_and_the_general_path_give_the_same_answer(wordy):
    texts, pipeline = wordy
    texts = list({len(text) // 100: text for text in texts}.values())
    for fast, general in zip(
        explain(pipeline, texts, samples=1000),
        explain(pipeline.predict_proba, texts, samples=1000),
        strict=True,
    ):
        assert fast.label == general.label
        assert fast.weights == pytest.approx(general.weights, abs=1e-4)
        assert fast.fidelity == pytest.approx(general.fidelity, abs=1e-3)


def test_an_explanation_depends_on_the_seed_but_not_on_the_batch_or_order(wordy):
    texts, pipeline = wordy
    together = explain(pipeline, texts)
    assert explain(pipeline, texts[::-1]) == together[::-1]
    assert [explain(pipeline, [text])[0] for text in texts[:25]] == together[:25]
    assert explain(pipeline, texts, seed=1) != together


@pytest.mark.parametrize("selection", ["highest-weights", "forward", "lasso-path"])
@pytest.mark.parametrize("n_words", [5, 30, 120, 1200])
def test_an_additive_model_is_recovered_at_any_length(n_words, selection):
    truth = {"w0x": 0.2, "w3x": -0.1, f"w{n_words - 1}x": 0.05}

    def additive(texts):
        chances = np.array(
            [
                0.6 + sum(weight for word, weight in truth.items() if word in text.split())
                for text in texts
            ]
        )
        return np.column_stack([1 - chances, chances])

    (found,) = explain(
        additive, [" ".join(VOCABULARY[:n_words])], words=3, samples=1500, selection=selection
    )
    assert list(found.weights) == list(truth)
    assert found.weights == pytest.approx(truth, abs=1e-3)
    assert found.fidelity == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "options",
    [{"kernel_width": 10}, {"distance": "manhattan"}, {"distance": "euclidean"}, {"samples": 200}],
)
def test_sampling_options_change_the_weights(logistic, options):
    assert explain(logistic, POSTS["text"][:1], **options) != explain(logistic, POSTS["text"][:1])


def test_a_word_alone_weighs_its_true_effect(logistic):
    with_it, without = logistic.predict_proba(["rocket", ""])[:, 0]
    assert explain(logistic, ["rocket"])[0].weights == {
        "rocket": pytest.approx(with_it - without, rel=0.01)
    }


@pytest.mark.parametrize(
    "wrap", [lambda pipeline: pipeline, lambda pipeline: pipeline.predict_proba]
)
def test_a_text_without_known_words_has_an_empty_explanation(logistic, wrap):
    explanations = explain(wrap(logistic), ["", "?!", "unheard words"])
    assert [(each.label, each.weights) for each in explanations] == [
        (logistic.predict([""])[0], {})
    ] * 3


def test_the_predicted_class_is_explained_whichever_it_is(logistic):
    astro, sport = explain(logistic, ["Rocket rocket ROCKET alpha puck", "puck omega rocket"])
    assert (astro.label, sport.label) == ("astro", "sport")
    assert astro.weights["rocket"] > 0 > astro.weights["puck"]
    assert sport.weights["puck"] > 0 > sport.weights["rocket"]
    assert list(map(abs, astro.weights.values())) == sorted(
        map(abs, astro.weights.values()), reverse=True
    )


def test_the_words_are_those_of_the_users_own_vectoriser():
    pipeline = make_pipeline(CountVectorizer(token_pattern=r"[\w'-]+"), MultinomialNB()).fit(
        ["x-ray doesn't", "puck"], [0, 1]
    )
    (found,) = explain(pipeline, ["An X-ray <b>doesn't</b>"])
    assert set(found.weights) == {"x-ray", "doesn't"}
    assert ">X-ray</mark> &lt;b&gt;" in found._repr_html_()


def test_a_model_without_a_closed_form_is_explained_on_masks():
    forest = fit(CountVectorizer(), RandomForestClassifier(20, random_state=0))
    (fast,), (general,) = (
        explain(model, ["alpha monday the rocket"]) for model in (forest, forest.predict_proba)
    )
    assert fast.weights == pytest.approx(general.weights, abs=1e-5)


def test_a_huge_text_is_asked_about_in_bounded_batches_and_memory():
    text, sizes = " ".join(VOCABULARY * 85) + " " + "x" * 5000, []

    def box(texts):
        sizes.append(sum(map(len, texts)))
        return [[0.1, 0.9] if "w77x" in each else [0.6, 0.4] for each in texts]

    tracemalloc.start()
    (found,) = explain(box, [text], samples=200, words=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(text) > 750_000
    assert list(found.weights) == ["w77x"]
    assert max(sizes) <= BATCH_CHARACTERS
    assert peak < 100 * len(text)


def test_a_function_that_returns_labels_is_told_the_shape_expected(logistic):
    with pytest.raises(
        ModelError, match=r"shape \(1,\). Expected finite probabilities of shape \(1, 2\)"
    ):
        explain(logistic.predict, ["rocket"])


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([None], {}, "Document 0 is 'None', not a text"),
        (["a"], {"method": "lim"}, "Did you mean 'lime'"),
        (["a"], {"words": 0}, "at least 1 word"),
        (["a"], {"samples": 0}, "samples"),
    ],
)
def test_bad_arguments_are_named(logistic, documents, options, message):
    with pytest.raises(CrowdcleanError, match=message):
        explain(logistic, documents, **options)


def test_a_table_is_explained_by_bins_of_the_training_rows():
    rng = np.random.default_rng(0)
    train = pd.DataFrame(
        {
            "age": rng.integers(0, 80, 400).astype(float),
            "deck": rng.choice(["A", "B"], 400),
            "noise": rng.random(400),
        }
    )
    train.loc[::10, "age"] = np.nan

    def model(rows):
        chance = 0.1 + 0.6 * (rows["age"] < 15) + 0.2 * (rows["deck"] == "A")
        return np.column_stack([1 - chance, chance])

    rows = pd.DataFrame({"age": [4, np.nan], "deck": ["A", "B"], "noise": [0.5, 0.5]})
    child, unknown = explain(model, rows, train=train, words=2)
    assert (child.label, list(child.weights)) == (1, ["age", "deck"])
    assert child.weights["deck"] == pytest.approx(0.2, abs=0.02)
    assert "age is under" in child._repr_html_()
    assert "age is not known" in unknown._repr_html_()
    assert explain(model, rows[1:], train=train, words=2) == [unknown]
