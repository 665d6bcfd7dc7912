"""Retraining without some words and scoring the result, beside a scikit-learn pipeline."""

from functools import partial

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import crowdclean
from benchmarks.common import compare, measure, read
from crowdclean.core.threads import one_thread
from crowdclean.core.votes import Decisions
from crowdclean.study.prepared import PreparedStudy

CASES = [
    ("logistic", "books"),
    ("naive-bayes", "books"),
    ("svm", "autos and motorcycles"),
    ("forest", "books"),
    ("logistic", "20newsgroups"),
]


def run():
    """Yield one row of the table for each case."""
    for kind, name in CASES:
        train, test = read(name, "train"), read(name, "test")
        study = {
            "name": "refit",
            "data": {"train": train, "test": test},
            "model": {"kind": kind},
            "arm": [{"name": "a"}],
        }
        prepared = PreparedStudy(crowdclean.load_study(study))
        vetoed = [word for word in prepared.learner.features if word.isalpha()][::100]
        estimator = SVC(C=10) if kind == "svm" else prepared.learner.build_estimator()
        plain = make_pipeline(TfidfVectorizer(sublinear_tf=True, stop_words=vetoed), estimator)
        repeats = 1 if name == "20newsgroups" else 3
        ours = measure(partial(_refit, prepared, vetoed), repeats)
        theirs = measure(
            lambda plain=plain, train=train, test=test: plain.fit(
                train["text"], train["label"]
            ).predict(test["text"]),
            repeats,
        )
        inside = measure(
            partial(estimator.fit, plain[0].transform(train["text"]), train["label"]), repeats
        )
        yield {
            "case": f"{kind}, {name}",
            **compare(ours, theirs),
            "peer's time inside the estimator": f"{inside / theirs:.0%}",
        }


@one_thread()  # As a study always trains.
def _refit(prepared, vetoed):
    model = prepared.train(prepared.settings.arm[0], Decisions(dict.fromkeys(vetoed, -1.0)))
    return model.predict("test")
