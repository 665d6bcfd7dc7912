import random
import tracemalloc

import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from crowdclean import explain
from crowdclean.modalities.text.string_perturber import BATCH_CHARACTERS
from tests.support.explained_models import (
    TEXTS,
    as_two_classes,
    train_on_texts,
)

VOCABULARY = [f"w{number}x" for number in range(1500)]


@pytest.fixture(scope="module")
def logistic():
    return train_on_texts(TfidfVectorizer(), LogisticRegression(C=10))


@pytest.fixture(scope="module")
def wordy():
    """Texts from 3 to 900 words long, and a model of them."""
    rng = random.Random(0)
    texts = []
    for _ in range(90):
        n_words = rng.choice([3, 12, 35, 60, 200, 900])
        texts.append(" ".join(rng.choices(VOCABULARY, k=n_words)))
    pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=30))
    return texts, pipeline.fit(texts, [0, 1] * 45)


def test_a_pipeline_and_its_bare_function_get_the_same_explanation(wordy):
    texts, pipeline = wordy
    one_of_each_length = {len(text) // 100: text for text in texts}
    texts = list(one_of_each_length.values())
    of_pipeline = explain(pipeline, texts, samples=1000)
    of_function = explain(pipeline.predict_proba, texts, samples=1000)
    for fast, general in zip(of_pipeline, of_function, strict=True):
        assert fast.label == general.label
        assert fast.weights == pytest.approx(general.weights, abs=1e-4)
        assert fast.fidelity == pytest.approx(general.fidelity, abs=1e-3)


def test_an_explanation_depends_on_the_seed_but_not_on_the_batch_or_order(wordy):
    texts, pipeline = wordy
    together = explain(pipeline, texts)
    one_by_one = [explain(pipeline, [text])[0] for text in texts[:25]]
    assert explain(pipeline, texts[::-1]) == together[::-1]
    assert one_by_one == together[:25]
    assert explain(pipeline, texts, seed=1) != together


@pytest.mark.parametrize("selection", ["highest-weights", "forward", "lasso-path"])
@pytest.mark.parametrize("n_words", [5, 30, 120, 1200])
def test_an_additive_model_is_recovered_at_any_length(n_words, selection):
    truth = {"w0x": 0.2, "w3x": -0.1, f"w{n_words - 1}x": 0.05}

    def additive(texts):
        chances = []
        for text in texts:
            words = text.split()
            chances.append(0.6 + sum(truth[word] for word in truth if word in words))
        return as_two_classes(chances)

    text = " ".join(VOCABULARY[:n_words])
    [found] = explain(additive, [text], words=3, samples=1500, selection=selection)
    assert list(found.weights) == list(truth)
    assert found.weights == pytest.approx(truth, abs=1e-3)
    assert found.fidelity == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "options",
    [{"kernel_width": 10}, {"distance": "manhattan"}, {"distance": "euclidean"}, {"samples": 200}],
)
def test_sampling_options_change_the_weights(logistic, options):
    assert explain(logistic, TEXTS[:1], **options) != explain(logistic, TEXTS[:1])


def test_a_word_alone_weighs_its_true_effect(logistic):
    with_it, without = logistic.predict_proba(["rocket", ""])[:, 0]
    [found] = explain(logistic, ["rocket"])
    assert found.weights == pytest.approx({"rocket": with_it - without}, rel=0.01)


@pytest.mark.parametrize("text", ["", "?!", "unheard words"])
def test_a_text_without_known_words_has_an_empty_explanation(logistic, text):
    for model in (logistic, logistic.predict_proba):
        found, _ = explain(model, [text, "rocket"])
        assert found.label == logistic.predict([""])[0]
        assert found.weights == {}


def test_the_predicted_class_is_explained_whichever_it_is(logistic):
    astro, sport = explain(logistic, ["Rocket rocket ROCKET alpha puck", "puck omega rocket"])
    assert astro.label == "astro"
    assert sport.label == "sport"
    assert astro.weights["rocket"] > 0 > astro.weights["puck"]
    assert sport.weights["puck"] > 0 > sport.weights["rocket"]
    strengths = [abs(weight) for weight in astro.weights.values()]
    assert strengths == sorted(strengths, reverse=True)


def test_the_words_are_those_of_the_users_own_vectoriser():
    pipeline = make_pipeline(CountVectorizer(token_pattern=r"[\w'-]+"), MultinomialNB())
    pipeline.fit(["x-ray doesn't", "puck"], [0, 1])
    [found] = explain(pipeline, ["An X-ray <b>doesn't</b>"])
    assert set(found.weights) == {"x-ray", "doesn't"}
    assert ">X-ray</mark> &lt;b&gt;" in found._repr_html_()


def test_a_model_without_a_closed_form_is_explained_on_masks():
    forest = train_on_texts(CountVectorizer(), RandomForestClassifier(20, random_state=0))
    [fast] = explain(forest, ["alpha monday the rocket"])
    [general] = explain(forest.predict_proba, ["alpha monday the rocket"])
    assert fast.weights == pytest.approx(general.weights, abs=1e-5)


def test_a_huge_text_is_asked_about_in_bounded_batches_and_memory():
    huge_text = " ".join(VOCABULARY * 85) + " " + "x" * 5000
    batch_sizes = []

    def box(texts):
        batch_sizes.append(sum(map(len, texts)))
        return as_two_classes([0.9 if "w77x" in text else 0.4 for text in texts])

    tracemalloc.start()
    [found] = explain(box, [huge_text], samples=200, words=1)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(huge_text) > 750_000
    assert list(found.weights) == ["w77x"]
    assert max(batch_sizes) <= BATCH_CHARACTERS
    assert peak_bytes < 100 * len(huge_text)
