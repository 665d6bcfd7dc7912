"""Our 5,000 samples and lime's own 5,000, each against a 25,000-sample lime run."""

import crowdclean
from benchmarks.common import compare_fidelity, fit, read, spread_by_length
from benchmarks.text_lime import explain_with_lime

CASES = [
    ("logistic", "religion", None, 60),
    ("logistic", "religion", 45, 40),
    ("logistic", "religion", 20, 40),
    ("logistic", "religion", 5, 40),
    ("RBF SVM", "religion", None, 20),
    ("RBF SVM", "religion", 20, 20),
    ("logistic", "dvd", None, 40),
]


def prepare(model, name, n_words, n_texts):
    """Texts of the model's own words in lower case: lime would count "God" and "god", or "a", as further words."""
    pipeline = fit(model, name)
    analyse, known = pipeline[0].build_analyzer(), pipeline[0].vocabulary_
    texts = spread_by_length(read(name, "test")["text"], n_texts)
    return pipeline, [
        " ".join([word for word in analyse(text) if word in known][-(n_words or 0) :])
        for text in texts
    ]


def run():
    for model, name, n_words, n_texts in CASES:
        pipeline, texts = prepare(model, name, n_words, n_texts)
        ours = [each.weights for each in crowdclean.explain(pipeline, texts)]
        figures = compare_fidelity(
            ours,
            explain_with_lime(pipeline, texts),
            explain_with_lime(pipeline, texts, 25_000, seed=1),
        )
        yield {
            "model": f"{model}, {name}",
            "documents": f"{n_texts}, {f'last {n_words} words' if n_words else 'whole'}",
            **figures,
        }
