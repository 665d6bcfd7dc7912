"""Our LIME beside the `lime` package, by the authors of the method.

The two draw different random copies, so they agree only up to sampling noise. The tolerances are
shares of the strongest weight. The black boxes have features that act together, because the
weights of an additive model would come out the same under any kernel.
"""

import numpy as np
import pytest
from lime.lime_tabular import LimeTabularExplainer
from lime.lime_text import LimeTextExplainer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from crowdclean import explain
from tests.support.explained_models import as_two_classes

N_COPIES = 10_000
N_FEATURES = 3
TEXT_TOLERANCE = 0.04
# For a number, the package draws from a normal curve within each quartile, and we draw real values.
TABLE_TOLERANCE = 0.05
FIDELITY_TOLERANCE = 0.03

TRAIN = np.random.default_rng(0).random((2000, 5))


def assert_agreement(ours, their_weights, their_fidelity, tolerance):
    assert list(ours.weights) == list(their_weights)
    for feature, weight in their_weights.items():
        assert np.sign(ours.weights[feature]) == np.sign(weight)
    strongest = max(map(abs, their_weights.values()))
    assert ours.weights == pytest.approx(their_weights, abs=tolerance * strongest)
    assert ours.fidelity == pytest.approx(their_fidelity, abs=FIDELITY_TOLERANCE)


def compare_on_text(model, text, selection="highest-weights", kernel_width=None):
    [ours] = explain(
        model,
        [text],
        words=N_FEATURES,
        samples=N_COPIES,
        selection=selection,
        kernel_width=kernel_width,
    )
    their_selections = {
        "highest-weights": "highest_weights",
        "forward": "forward_selection",
        "lasso-path": "lasso_path",
    }
    settings = {"feature_selection": their_selections[selection], "random_state": 0}
    if kernel_width is not None:
        settings["kernel_width"] = kernel_width
    predict = getattr(model, "predict_proba", model)
    label = predict([text]).argmax()
    theirs = LimeTextExplainer(**settings).explain_instance(
        text, predict, labels=[label], num_features=N_FEATURES, num_samples=N_COPIES
    )
    assert_agreement(ours, dict(theirs.as_list(label)), theirs.score, TEXT_TOLERANCE)


def compare_on_row(model, row, kernel_width=None):
    rows = np.array([row])
    [ours] = explain(
        model, rows, train=TRAIN, words=N_FEATURES, samples=N_COPIES, kernel_width=kernel_width
    )
    explainer = LimeTabularExplainer(
        TRAIN, kernel_width=kernel_width, feature_selection="highest_weights", random_state=0
    )
    predict = getattr(model, "predict_proba", model)
    label = predict(rows).argmax()
    theirs = explainer.explain_instance(
        rows[0], predict, labels=[label], num_features=N_FEATURES, num_samples=N_COPIES
    )
    their_weights = {str(column): weight for column, weight in theirs.as_map()[label]}
    assert_agreement(ours, their_weights, theirs.score, TABLE_TOLERANCE)


def text_box(texts):
    chances = []
    for text in texts:
        words = set(text.split())
        chance = 0.3
        if {"rocket", "orbit"} <= words:
            chance += 0.5
        if "rocket" in words:
            chance += 0.15
        if "puck" in words:
            chance -= 0.2
        chances.append(chance)
    return as_two_classes(chances)


def table_box(rows):
    is_high = rows > np.quantile(TRAIN, 0.75, axis=0)
    both_high = is_high[:, 0] & is_high[:, 1]
    return as_two_classes(0.2 + 0.6 * both_high + 0.15 * is_high[:, 0] - 0.1 * is_high[:, 2])


def write_text(n_words):
    filler = [f"w{number}x" for number in range(n_words - 3)]
    return " ".join(["rocket", "orbit", "puck", *filler])


@pytest.mark.parametrize("n_words", [8, 60, 220], ids=["short", "long", "shortlisted"])
def test_a_black_box_on_a_text_of_any_length(n_words):
    compare_on_text(text_box, write_text(n_words))


@pytest.mark.parametrize(
    "options", [{"selection": "forward"}, {"selection": "lasso-path"}, {"kernel_width": 60}]
)
def test_a_black_box_on_a_text_with_other_options(options):
    compare_on_text(text_box, write_text(8), **options)


@pytest.mark.parametrize(
    "steps",
    [[TfidfVectorizer(), LogisticRegression(C=10)], [CountVectorizer(), MultinomialNB()]],
    ids=["logistic", "naive-bayes"],
)
def test_a_pipeline_on_a_text_with_three_classes(steps):
    texts = [
        "rocket rocket rocket rocket orbit the and",
        "puck puck puck the and",
        "vote law law the and",
    ]
    pipeline = make_pipeline(*steps).fit(texts, ["space", "sport", "state"])
    compare_on_text(pipeline, "the rocket and orbit puck")


@pytest.mark.parametrize("kernel_width", [None, 1.0])
def test_a_black_box_on_a_row(kernel_width):
    compare_on_row(table_box, [0.9, 0.9, 0.9, 0.4, 0.1], kernel_width)


@pytest.mark.parametrize("row", [[0.9, 0.9, 0.9, 0.4, 0.1], [0.1, 0.1, 0.1, 0.6, 0.9]])
def test_a_logistic_regression_on_a_row_of_either_class(row):
    labels = TRAIN @ [4, -2, 1, 0, 0] > 1.5
    compare_on_row(LogisticRegression(C=0.1).fit(TRAIN, labels), row)
