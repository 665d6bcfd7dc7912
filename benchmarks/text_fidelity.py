"""Compare our 5,000 samples, and the `lime` package's own 5,000, with a 25,000-sample lime run."""

import crowdclean
from benchmarks.common import compare_fidelity, fit, read, spread_by_length
from benchmarks.text_lime import REFERENCE_SAMPLES, explain_with_lime, list_weights

# The model, the data, how many of each text's last words are kept (None for all), and how many
# texts are explained.
CASES = [
    ("logistic", "religion", None, 60),
    ("logistic", "religion", 45, 40),
    ("logistic", "religion", 20, 40),
    ("logistic", "religion", 5, 40),
    ("RBF SVM", "religion", None, 20),
    ("RBF SVM", "religion", 20, 20),
    ("logistic", "dvd", None, 40),
]


def run():
    """Yield a row for each case."""
    for model, name, n_words, n_texts in CASES:
        pipeline = fit(model, name)
        originals = spread_by_length(read(name, "test")["text"], n_texts)
        texts = _keep_known_words(pipeline[0], originals, n_words)

        ours = list_weights(crowdclean.explain(pipeline, texts))
        peers = explain_with_lime(pipeline, texts)
        references = explain_with_lime(pipeline, texts, samples=REFERENCE_SAMPLES, seed=1)
        length = f"last {n_words} words" if n_words else "whole"
        yield {
            "model": f"{model}, {name}",
            "documents": f"{n_texts}, {length}",
            **compare_fidelity(ours, peers, references),
        }


def _keep_known_words(vectoriser, texts, n_words):
    """Cut texts down to the model's own words in lower case, so that both sides see the same.

    The `lime` package would count "God" and "god" as two words, and "a" as a word too.
    """
    split_words = vectoriser.build_analyzer()
    shortened = []
    for text in texts:
        words = [word for word in split_words(text) if word in vectoriser.vocabulary_]
        if n_words:
            words = words[-n_words:]
        shortened.append(" ".join(words))
    return shortened
